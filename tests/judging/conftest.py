from tests.servers.fixtures import llama_server, serve

__all__ = ["llama_server", "serve"]
