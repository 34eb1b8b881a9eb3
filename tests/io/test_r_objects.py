"""Objects that R 4.2.2 wrote with saveRDS, in base64."""

import base64

import pytest

import rcppml_py as rml
from rcppml_py._io.readers.r_strings import format_r_number

# data.frame(ctrl=1:3, ctrl=4:6, case=7:9, check.names=FALSE)
DUPLICATE_COLUMNS = (
    "H4sIAAAAAAAAA4vgYmBgYGZgYWJiYGYFMhlYQ0PcdC2AYsJgCQaGd0DMBMSMDCwMnECaLzk/tyAxuSQ+M6+kOLUQTZYlKbE4FSrG"
    "CxaH0P9AOkEmOnAwgIH9B1QaqgZqG+N/CM30nxizHASoaJYMNrNYkP3ImpeYm1oMZAhAwg7i8eSSohysbHCAoBqQnJNYDDMAJsiV"
    "kliSqJdWBDQbTTlnUX65HsxOkKOZGoDE/////4IcBwBUeJwJwgEAAA=="
)
# nmf(X, 2, loss="tweedie", tweedie_power=2.5) of a 6 x 5 matrix
TWEEDIE_POWER = (
    "H4sIAAAAAAAAA4vgYmBgYGZgYWJiYGYFMhlYQ0PcdC0YGJklGYCiQAFGBhYGThBdzsDAxAdk8NjvixYEKbXfrXddAUTvnzYHTJ+b"
    "8vgBiN7H860BRF96pZ8Aos/KXQbLn17LAOafnH3bAUSvvrMEbM7Z/bxgeuMR8wUgBqrFzCmZuUAKpAQkzAahUZRwAJXkJeamFgPZ"
    "wlB1/4BYAMyGqGHJy00zRGIbQdSg+jEFSID8yOQQvGLWASDDISjpBRY3MWZAA4PL/qaENthzM1j3gD2/3O4h2JNXvSvAgXC17zuY"
    "PrTNHKxu07/DYM9eTfoLMtj+cNICMH3kjWoD3CKm/0g+BmFWiDjzfyQfEuE7DB+y5GYWJwO1CUPNB/mB0T67pgpiN1iMEZwkIObD"
    "9LGXlKempmSmAmUgWlYf2sCAGS6syTmJxcVoeoGxk5ZWkpmbiq64NC+zBF0xS3FqcjHE4dDUduGfBA8wudhfv/DgEDBK7B+FXJgM"
    "DDH7twKcJxpAqenCtpWgAHyzf/ZOEP+d1fGFIP5TVcdMEP+J4uZjIHr9omIzkPip2HhQjNgfm5mZjD3A2ZCSECxAGGApgwET4BLn"
    "goozQjE+/Yz2P/zDkPjM9n8utIIixf5HiieERpFns59yMWcBSLy85PQBEL354BsHEN066aMCiN6UZQtSbN8SsY4B7k9E4MPyiwDY"
    "k9CsVpKfA4uHzJLUIiibMye/uDi+pLIgFZYaikrzwBEK4bKVx2cCoxLK4y7OzylLLYrPzU+BKWDyMYSzjGCa8vLz8lLTYZpKCwqA"
    "epLyS/NSYC4A2Qpl84BdkJFZXJJfVAkV40rJLAbqKc7Mz2OAJ3R2YDwyCSD5kxmYGdC8zl6QmJydmJ7KgJry2IKSCwp8faDx/g8A"
    "N7s96hoFAAA="
)
# data.frame(day=as.Date("2020-01-01") + 0:2, x=c(1, 2, 3), y=c(2.5, 3, 1))
DATE_COLUMN = (
    "H4sIAAAAAAAAA4vgYmBgYGZgYWJiYGYFMhlYQ0PcdC2AYsJgCQZmPhDtcPFqA0gWSB+A0NcYIICFCUgwMrAwcII0J+ckFhcDGQJI"
    "giwuiSWpQPofEIMNs/8A0eoANcKBgwEGIJaxoIrD1KNblpeYmwqzjBkqyJySWAllMlbAGJUQnYz/0VzGlZJYkqiXVgQ0B81szqL8"
    "cj2Y+bxAzATy/v////+CPAIAa7EMDTUBAAA="
)
# A data frame with x = 1:3 and y = c(5, 7, 9) of class integer64.
INTEGER64 = (
    "H4sIAAAAAAAAA4vgYmBgYGZgYWJiYGYFMhlYQ0PcdC2AYsJADhMQ84IVMDAwQvlANjMfVAysAUqzQ2lOBqBpYPUsIDYDa3JOYnEx"
    "kCGAJMiZmVeSmp5aZGYC5PxD15GXmJsK08EEFWSsgDEq0ZRzFuWX68G0gFzL1AAk/v///xeikPE/muVcKYkliXppRUAtINsBzrho"
    "RwMBAAA="
)
# rownames(m) <- seq(100000L, 300000L, by=100000L)
DEFERRED_STRING_NAMES = (
    "H4sIAAAAAAAAA4vgYmBgYGZgYWJiYGYFMhlYQ0PcdC0YGJj4gBw2+w8MYODAAKU5oLQAlBaB0hJQBUCTgAQjAwsDJ8jglMxcIMUL"
    "xExge8A0ihIOoJK8xNzUYiBbGKruHZSGqeFPSU1LLSpKTYkvLinKzEtHk2ZJSixOhYrxgsUZGEDu+4ckxszA2LaAgZnXgYFl8gMk"
    "dQxQdWAMANdJvokNAQAA"
)


@pytest.fixture
def write_rds(tmp_path):
    def write_object(encoded):
        (tmp_path / "a.rds").write_bytes(base64.b64decode(encoded))
        return tmp_path / "a.rds"

    return write_object


def test_duplicate_columns_are_retained(write_rds):
    matrix = rml.read_matrix(write_rds(DUPLICATE_COLUMNS))
    assert matrix.tolist() == [[1, 4, 7], [2, 5, 8], [3, 6, 9]]
    assert list(matrix.colnames) == ["ctrl", "ctrl", "case"]


def test_date_column_gives_row_names(write_rds):
    matrix = rml.read_matrix(write_rds(DATE_COLUMN))
    assert matrix.tolist() == [[1, 2.5], [2, 3], [3, 1]]
    assert list(matrix.rownames) == ["2020-01-01", "2020-01-02", "2020-01-03"]


def test_integer64_is_decoded(write_rds):
    assert rml.read_matrix(write_rds(INTEGER64)).tolist() == [[1, 5], [2, 7], [3, 9]]


def test_numeric_dimnames_are_formatted_as_in_r(write_rds):
    assert list(rml.read_matrix(write_rds(DEFERRED_STRING_NAMES)).rownames) == ["100000", "200000", "300000"]
    numbers = 1e5, 123456.0, 0.1 + 0.2, 1e-4, None
    assert list(map(format_r_number, numbers)) == ["1e+05", "123456", "0.3", "1e-04", "NA"]


def test_tweedie_power_is_supplied_or_reported(write_rds):
    path = write_rds(TWEEDIE_POWER)
    assert rml.load(path, tweedie_power=2.5).misc.tweedie_power == 2.5
    with pytest.warns(UserWarning, match="pass tweedie_power="):
        assert rml.load(path).w.shape == (6, 2)
