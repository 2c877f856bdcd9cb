from tests.agents.conftest import in_empty_folder, provider

__all__ = ["in_empty_folder", "provider"]
