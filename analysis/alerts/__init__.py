"""Decides which bursts are worth telling someone about."""

from hotvent.analysis.alerts.alerter import Alerter, AlertState

__all__ = ["AlertState", "Alerter"]
