"""A worker's log: one JSON object a line, on standard error."""

import logging

import structlog
from structlog.processors import JSONRenderer, TimeStamper, add_log_level, format_exc_info
from structlog.stdlib import ProcessorFormatter, add_logger_name

# The clients log each retry, and Faust each crash twice over. The worker says either once.
_LEVELS = {
    "hotvent": "INFO",
    "faust": "ERROR",
    "faust.transport": "CRITICAL",
    "hotvent.agents.driver": "CRITICAL",
    "aiokafka": "CRITICAL",
    "concurrent.futures": "CRITICAL",
}


def log_as_json() -> None:
    shared = [add_log_level, add_logger_name, TimeStamper("iso"), format_exc_info]
    structlog.configure(
        processors=[ProcessorFormatter.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
    )
    handler = logging.StreamHandler()
    rendering = [ProcessorFormatter.remove_processors_meta, JSONRenderer(ensure_ascii=False)]
    handler.setFormatter(ProcessorFormatter(processors=[*shared, *rendering]))  # type: ignore[list-item]
    logging.basicConfig(handlers=[handler], level="WARNING")
    logging.captureWarnings(True)
    for name, level in _LEVELS.items():
        logging.getLogger(name).setLevel(level)
