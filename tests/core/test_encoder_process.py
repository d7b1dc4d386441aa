import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest

from movierec.core import encoder_process
from movierec.core.encoder import Encoder, from_hub
from movierec.core.encoder_process import EncoderProcess
from tests.processes.servers import wait_for


def children():
    found = psutil.Process().children()
    return [each for each in found if encoder_process.__name__ in each.cmdline()]


def test_a_damaged_encoder_says_why_and_leaves_no_process():
    others = children()
    with pytest.raises(RuntimeError, match="PROTOBUF"):
        EncoderProcess(lambda name: b"damaged").wake()
    assert set(children()) <= set(others)


@pytest.mark.hub
@pytest.mark.skipif("CI" not in os.environ, reason="It downloads the encoder. Set CI=true.")
def test_it_answers_threads_as_the_encoder_does_and_ends_when_idle(monkeypatch):
    monkeypatch.setattr(encoder_process, "IDLE_SECONDS", 2)
    others, process = set(children()), EncoderProcess(from_hub)
    texts = [[f"{n} thieves rob a bank"] for n in range(12)]
    with ThreadPoolExecutor(4) as threads:
        found = list(threads.map(process, texts))
    np.testing.assert_array_equal(found, list(map(Encoder(), texts)))

    wait_for(lambda: not set(children()) - others, "the encoder to end")
    assert process.knows("bank") and not process.knows("xqzzv")
    process.stop()
