"""TLS, SASL and ACLs on a real secured listener, and Redis behind TLS and a password."""

import signal
from types import SimpleNamespace

import pytest
import trustme
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    load_pem_private_key,
)
from kafka.admin import (
    ACL,
    ACLOperation,
    ACLPermissionType,
    ACLResourcePatternType,
    ResourcePattern,
    ResourceType,
    ScramMechanism,
    UserScramCredentialUpsertion,
)

from hotvent.config.errors import HotventError
from hotvent.config.loading import load_settings
from hotvent.streams.kafka.clients import admin
from hotvent.streams.redis import RedisView
from scripts.cluster import Cluster, eventually
from scripts.services import PROGRAMS, Kafka, Redis, free_port
from tests.kafka.helpers import RECENT, RECENT_ARTICLES, produce, replayed, write_lines, written
from tests.services import need

PASSWORD = "s3cret-word"
LOGIN = "org.apache.kafka.common.security"


def grant(client, kind, name, *operations):
    pattern = ResourcePattern(kind, name, ACLResourcePatternType.PREFIXED)
    allowed = ACLPermissionType.ALLOW
    client.create_acls(
        [ACL("User:desk", "*", ACLOperation[op], allowed, pattern) for op in operations]
    )


def secured_broker(folder, sasl, mutual):
    listeners = f"PLAINTEXT://127.0.0.1:{{port}},SASL_SSL://{sasl},SSL://{mutual}"
    listener = "listener.name.sasl_ssl"
    properties = {
        "listeners": listeners + ",CONTROLLER://127.0.0.1:{controller}",
        "listener.security.protocol.map": "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,"
        "SASL_SSL:SASL_SSL,SSL:SSL",
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": str(folder / "server.pem"),
        "ssl.truststore.type": "PEM",
        "ssl.truststore.location": str(folder / "ca.pem"),
        "listener.name.ssl.ssl.client.auth": "required",
        "ssl.principal.mapping.rules": "RULE:^.+$/desk/",
        "sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-256,SCRAM-SHA-512",
        f"{listener}.plain.sasl.jaas.config": f"{LOGIN}.plain.PlainLoginModule required "
        f'user_desk="{PASSWORD}";',
        f"{listener}.scram-sha-256.sasl.jaas.config": f"{LOGIN}.scram.ScramLoginModule required;",
        f"{listener}.scram-sha-512.sasl.jaas.config": f"{LOGIN}.scram.ScramLoginModule required;",
        "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
        "super.users": "User:ANONYMOUS",
    }
    return Kafka(folder / "kafka", properties)


@pytest.fixture(scope="module")
def secured(tmp_path_factory):
    need(*PROGRAMS)
    folder, authority = tmp_path_factory.mktemp("secured"), trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    trustme.CA().cert_pem.write_to_path(folder / "other-ca.pem")
    leaf = authority.issue_cert("127.0.0.1")
    key = load_pem_private_key(leaf.private_key_pem.bytes(), None)
    pkcs8 = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    (folder / "server.pem").write_bytes(pkcs8 + leaf.cert_chain_pems[0].bytes())

    sasl, mutual, port = f"127.0.0.1:{free_port()}", f"127.0.0.1:{free_port()}", free_port()
    kafka, pem = secured_broker(folder, sasl, mutual), str(folder / "server.pem")
    tls = ["--tls-port", str(port), "--tls-cert-file", pem, "--tls-key-file", pem]
    redis = Redis(folder / "redis", [*tls, "--tls-auth-clients", "no", "--requirepass", PASSWORD])
    try:
        kafka.start()
        redis.start()
        with admin(load_settings(overrides={"kafka.bootstrap_servers": kafka.address})) as client:
            for mechanism in (ScramMechanism.SCRAM_SHA_256, ScramMechanism.SCRAM_SHA_512):
                user = UserScramCredentialUpsertion("desk", mechanism, PASSWORD)
                client.alter_user_scram_credentials([user])
            # The ACLs that docs/kafka.md lists.
            own = ("CREATE", "DELETE", "READ", "WRITE", "DESCRIBE_CONFIGS", "ALTER_CONFIGS")
            grant(client, ResourceType.TOPIC, "hotvent", *own)
            grant(client, ResourceType.GROUP, "hotvent", "READ")
            grant(client, ResourceType.TOPIC, "wire", "READ")
            grant(client, ResourceType.TOPIC, "no-alter", *own[:-1])
            grant(client, ResourceType.TOPIC, "no-describe", *own[:-2])
        url = f"rediss://:{PASSWORD}@127.0.0.1:{port}/0?ssl_ca_certs={folder}/ca.pem"
        yield SimpleNamespace(folder=folder, kafka=kafka, sasl=sasl, mutual=mutual, redis=url)
    finally:
        kafka.stop(signal.SIGKILL)
        redis.stop(signal.SIGKILL)


@pytest.fixture
def cluster(secured, tmp_path):
    cluster = Cluster({}, tmp_path)
    cluster.configure(
        {
            "every": "1h",
            "state_dir": tmp_path,
            "redis.url": secured.redis,
            "kafka.topic_prefix": f"hotvent-{tmp_path.name}",
            "kafka.bootstrap_servers": secured.sasl,
            "kafka.ssl_ca_location": secured.folder / "ca.pem",
            "kafka.sasl_username": "desk",
            "kafka.sasl_password": PASSWORD,
        }
    )
    yield cluster
    cluster.close()
    logs = "".join(process.log.read_text() for process in cluster.processes)
    print(logs)
    assert PASSWORD not in logs


@pytest.mark.parametrize("login", ["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512", "certificate"])
def test_every_client_logs_in(cluster, secured, login, tmp_path):
    if login == "certificate":
        cluster.configure({"kafka.bootstrap_servers": secured.mutual, "kafka.sasl_username": ""})
        cluster.configure({"kafka.ssl_certificate_location": secured.folder / "server.pem"})
    else:
        cluster.configure({"kafka.sasl_mechanism": login})
    file, worker = write_lines(tmp_path / "few.jsonl", RECENT[-30:]), cluster.start("worker")
    worker.logged("state restored")
    cluster.run("send", file, "--wait")
    assert cluster.recorded() == replayed([file])
    eventually(RedisView(cluster.settings).shown)


def test_an_existing_topic_needs_only_to_be_readable(cluster, secured):
    owner = Cluster({"HOTVENT_KAFKA__BOOTSTRAP_SERVERS": secured.kafka.address}, cluster.folder)
    owner.configure({"kafka.topic_prefix": "wire"})
    with admin(owner.settings) as client:
        client.create_topics(["wire.articles"], wait_for_metadata=True)
    produce(owner, RECENT_ARTICLES[:20])
    cluster.configure({"kafka.article_topics": "wire.articles"})
    cluster.run("rebuild")
    cluster.start("worker")
    eventually(lambda: written(cluster, cluster.topics.hot_topics))
    assert "1 running" in cluster.run("status")


def test_a_setting_that_state_needs_and_this_user_cannot_make_is_named(cluster):
    cluster.configure({"kafka.topic_prefix": "no-alter"})
    with admin(cluster.settings) as client:
        client.create_topics(["no-alter.state"], wait_for_metadata=True)
    (line,) = cluster.run("worker", status=1).splitlines()
    assert "AlterConfigs" in line and "on no-alter.state: cleanup.policy=compact" in line


def test_a_session_timeout_that_the_broker_refuses_is_named(cluster):
    cluster.configure({"worker.session_timeout": "3s"})
    assert "group.min.session.timeout.ms" in cluster.run("worker", status=1, seconds=60)


@pytest.mark.parametrize(
    ("setting", "value", "words"),
    [
        ("kafka.sasl_password", f"wrong-{PASSWORD}", "sasl_password"),
        ("kafka.ssl_ca_location", "{folder}/other-ca.pem", "certificate"),
        ("kafka.ssl_ca_location", "{folder}/absent.pem", "TLS files"),
        ("kafka.topic_prefix", "forbidden", "ACLs"),
        ("kafka.topic_prefix", "no-describe", "DescribeConfigs"),
        ("redis.url", "{redis}", "Redis failed"),
    ],
)
def test_a_refusal_is_one_line_without_the_secret(cluster, secured, setting, value, words):
    wrong = secured.redis.replace(PASSWORD, f"wrong-{PASSWORD}")
    cluster.configure({setting: value.format(folder=secured.folder, redis=wrong)})
    (line,) = cluster.run("worker", status=1).splitlines()
    assert words in line


@pytest.mark.parametrize("url", [f"redis://:{PASSWORD}/x@127.0.0.1", f"redis://u:{PASSWORD}#@h"])
def test_a_badly_written_address_does_not_show_its_password(url):
    with pytest.raises(HotventError) as error:
        RedisView(load_settings(overrides={"redis.url": url}))
    assert PASSWORD not in str(error.value)
