import functools
import gzip
import hashlib
import http.server
import shutil
import threading

import pytest

import rcppml_py as rml
from rcppml_py._datasets import files as _files


def test_pbmc_mini_contents(pbmc_mini):
    assert (pbmc_mini.shape, pbmc_mini.nnz, pbmc_mini.sum()) == ((914, 283), 82904, 352187)
    assert (pbmc_mini.rownames[0], pbmc_mini.colnames[0]) == ("GPI", "ACTCTCCTGCATAC")


def test_pbmc3k_contents(pbmc3k):
    assert (pbmc3k.shape, pbmc3k.nnz, pbmc3k.sum()) == ((13714, 2638), 2238732, 6254880)
    assert pbmc3k.rownames is None
    assert pbmc3k.attrs["cell_type"].codes[:6].tolist() == [0, 1, 0, 2, 3, 0]
    assert rml.st_info(rml.data_path("pbmc3k")).num_chunks == 19


def test_hawaiibirds_contents(hawaiibirds):
    assert hawaiibirds.shape == (183, 1183)
    assert list(hawaiibirds.rownames) == hawaiibirds.attrs["metadata_w"].species.tolist()
    assert list(hawaiibirds.attrs["metadata_h"].columns) == ["grid", "island", "lat", "lng"]
    assert hawaiibirds.attrs["metadata_h"].index[0] == 0


@pytest.mark.parametrize(
    ("name", "shape", "attribute", "attribute_shape"),
    [
        ("aml", (824, 135), "metadata_h", (135, 2)),
        ("movielens", (3867, 610), "genres", (19, 3867)),
        ("golub", (38, 5000), "cancer_type", (38,)),
        ("olivetti", (400, 4096), "subject", (400,)),
        ("digits", (1797, 64), "target", (1797,)),
    ],
)
def test_dataset_shape_and_attributes(name, shape, attribute, attribute_shape):
    matrix = rml.data(name)
    assert (matrix.shape, matrix.attrs[attribute].shape) == (shape, attribute_shape)
    assert matrix.min() >= 0


def test_unknown_name_error_lists_valid_names():
    with pytest.raises(ValueError, match="'pbmc_mini'"):
        rml.data("pbmc")


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture
def served_file(tmp_path, monkeypatch):
    """The file of a data set "toy", in pbmc3k's container format, served on the loopback interface."""
    content = rml.data_path("pbmc_mini").read_bytes()
    file = tmp_path / "server" / "toy.rda"
    file.parent.mkdir()
    file.write_bytes(gzip.compress(b"head" + content + b"tail"))
    server = http.server.HTTPServer(("127.0.0.1", 0), functools.partial(QuietHandler, directory=file.parent))
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    inner = {
        "file": "toy.spz",
        "sha256": hashlib.sha256(content).hexdigest(),
        "offset": 4,
        "length": len(content),
    }
    entry = {
        "file": file.name,
        "url": f"http://127.0.0.1:{server.server_port}/{file.name}",
        "sha256": hashlib.sha256(file.read_bytes()).hexdigest(),
        "unpacked": inner,
    }
    monkeypatch.setattr(_files, "load_manifest", lambda: {"toy": entry})
    monkeypatch.setattr(_files, "_get_cache_directory", lambda: tmp_path / "cache")
    monkeypatch.setenv("RCPPML_DATA", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield file
    server.shutdown()
    server.server_close()


def test_download_is_unpacked_and_cached(served_file):
    assert rml.data("toy").shape == (914, 283)
    served_file.unlink()
    rml.data_path("toy").write_bytes(b"corrupted")
    assert rml.data("toy").shape == (914, 283)


def test_data_directory_takes_precedence_over_download(served_file, tmp_path):
    shutil.move(served_file, tmp_path)
    assert rml.data("toy").shape == (914, 283)
    (tmp_path / "toy.spz").write_bytes(b"another file")
    with pytest.raises(ValueError, match="checksum"):
        rml.data("toy")


@pytest.mark.parametrize("corrupt", [lambda file: file.unlink(), lambda file: file.write_bytes(b"other")])
def test_failed_download_error_names_file_and_directory(served_file, tmp_path, corrupt):
    corrupt(served_file)
    with pytest.raises(FileNotFoundError, match=r"as toy\.rda.*RCPPML_DATA"):
        rml.data("toy")
    assert not list((tmp_path / "cache").iterdir())
