"""Turns fields of any naming and format into articles, engagement rows and tombstones."""

from hotvent.streams.decoding.dates import as_arrived
from hotvent.streams.decoding.decoder import Decoder, encode, fields_of
from hotvent.streams.decoding.errors import BadRecord

__all__ = ["BadRecord", "Decoder", "as_arrived", "encode", "fields_of"]
