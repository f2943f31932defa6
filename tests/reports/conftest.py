from tests.web.conftest import browser, serve, server, story_server, visit  # noqa: F401
