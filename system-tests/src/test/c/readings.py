import datetime
import os
import random
import threading
import time
import uuid
from time import perf_counter

if os.environ["HAWSER_REPLICA"] == "0":
    # The interpreter reads clocks for these, which its twin does not.
    lock = threading.Lock()
    lock.acquire()
    lock.acquire(timeout=0.01)
    time.sleep(0.01)

print("clock", time.monotonic_ns(), perf_counter(), time.process_time(), datetime.datetime.now())
print("seconds", int(time.time()))
print("random", random.random())
print("random", uuid.uuid4())
