from tests.web.conftest import client, serve, server, story_server  # noqa: F401
