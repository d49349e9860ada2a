import os
import uuid
from pathlib import Path

import pytest
import sqlalchemy as sql

from tests.conftest import skip_outside_ci

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "cluster"
SERVERS = ("TEST_POSTGRES_URL", "TEST_REDIS_URL", "TEST_S3_URL")


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    """The environment of docs/cluster.md, with a database, a folder in S3 and a queue that are the test's own."""
    if not all(map(os.environ.get, SERVERS)):
        skip_outside_ci("needs Postgres, Redis and S3: source .ci/services.sh")
    import s3fs

    postgres, redis, s3 = (os.environ[name] for name in SERVERS)
    name = f"test{uuid.uuid4().hex}"
    (tmp_path / "dagster").mkdir()
    settings = (EXAMPLE / "dagster.yaml").read_text()
    own_queue = settings.replace("    broker:", f"    default_queue: {name}\n    broker:")
    (tmp_path / "dagster" / "dagster.yaml").write_text(own_queue)
    for variable in [variable for variable in os.environ if variable.startswith("AWS_")]:
        monkeypatch.delenv(variable)
    environment = {
        "DAGSTER_HOME": str(tmp_path / "dagster"),
        "BABELWATCH_DATABASE": sql.make_url(postgres).set(database=name).render_as_string(hide_password=False),
        "BABELWATCH_STORAGE": f"s3://{name}/results",
        "CELERY_BROKER_URL": f"{redis}/0",
        "CELERY_RESULT_BACKEND": f"{redis}/1",
        "AWS_ENDPOINT_URL": s3,
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test",
        "AWS_DEFAULT_REGION": "us-east-1",
        # Nothing is to look for this machine's own account.
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    }
    for variable, value in environment.items():
        monkeypatch.setenv(variable, value)
    monkeypatch.chdir(tmp_path)

    # One that an earlier test made would keep that test's credentials.
    s3fs.S3FileSystem.clear_instance_cache()
    storage = s3fs.S3FileSystem(skip_instance_cache=True)
    storage.mkdir(name)
    with sql.create_engine(postgres, isolation_level="AUTOCOMMIT", poolclass=sql.NullPool).connect() as server:
        server.exec_driver_sql(f"CREATE DATABASE {name}")
        yield name
        server.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    storage.rm(name, recursive=True)
