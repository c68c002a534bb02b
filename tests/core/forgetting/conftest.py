from tests.core.files.conftest import blob_end, cloud, files_env, store

__all__ = ["blob_end", "cloud", "files_env", "store"]
