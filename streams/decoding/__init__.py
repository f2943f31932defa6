"""Records as people write them, to the records that Hotvent works on."""

from hotvent.streams.decoding.dates import as_arrived
from hotvent.streams.decoding.decoder import Decoder, encode, fields_of
from hotvent.streams.decoding.errors import BadRecord

__all__ = ["BadRecord", "Decoder", "as_arrived", "encode", "fields_of"]
