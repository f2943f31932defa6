import multiprocessing,os,signal,threading
from collections import deque
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from hotvent.analysis.segmenter import Segmenter
from hotvent.pipeline import in_turn
@contextmanager
def spare_cores(settings):
    if len(os.sched_getaffinity(0))<2:
        yield in_turn(settings); return
    sg=Segmenter(settings); W=int(os.environ['W'])
    if os.environ['WARM']=='1': sg._tokenizer.tokenize(['你好'])
    with ProcessPoolExecutor(W,multiprocessing.get_context('fork'),_start,(sg,)) as pool:
        pool.submit(int)
        def seg(batches):
            pending=deque()
            for records,mark in batches:
                pending.append((pool.submit(_rows,records),mark))
                if len(pending)>8:
                    f,m=pending.popleft(); yield f.result(),m
            for f,m in pending: yield f.result(),m
        yield seg
def _start(sg):
    global _sg; _sg=sg; sg._tokenizer.tokenize(['你好'])
def _rows(r): return _sg.rows(r)
