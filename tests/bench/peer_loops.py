"""The loops that oodscope is timed against. Each has settings, of which `best_settings` finds the fastest."""

import ctypes
import os
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnxruntime
import torch
from peer_models import Files
from pytorch_ood.detector import EnergyBased

CORES = len(os.sched_getaffinity(0))
LAYOUTS = {"channels-last": torch.channels_last, "contiguous": torch.contiguous_format}


def keep_freed_memory():
    """Or else PyTorch and Pillow lose time to page faults, by the luck of glibc's thresholds."""
    trim_threshold, mmap_max = -1, -4
    ctypes.CDLL(None).mallopt(trim_threshold, 2**31 - 1)
    ctypes.CDLL(None).mallopt(mmap_max, 0)


def batch_sizes(case, device):
    if device == "cuda":
        return [128, 32, 512]
    return {"resnet20": [64, 16, 32, 128, 256], "vit": [2, 1, 4, 8]}.get(case.name, [4, 1, 2, 8, 16])


def runtime_session(path, threads, spins=True):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", str(int(spins)))
    return onnxruntime.InferenceSession(path, options)


class FromFiles:
    """pytorch-ood's energy score over a DataLoader. `forms` make the model in each way that might be fastest:
    from the number of threads, they give a function from images to logits."""

    def __init__(self, name, case, files, forms, device):
        self.name, self.forms, self.device = name, forms, device
        self.dataset = Files(files, case.transform)
        fewer = max(1, CORES // 2)
        self.choices = {
            "form": list(forms),
            "batch": batch_sizes(case, device),
            "workers, threads": [[0, CORES], [fewer, fewer], [fewer, CORES], [CORES, 1], [CORES, CORES]],
        }
        if case.name == "vit":  # Reading is a fiftieth of its work.
            self.choices["workers, threads"] = [[0, CORES], [fewer, CORES]]
        if device == "cuda":
            self.choices["workers, threads"] = [[CORES, 1], [fewer, 1]]
        self.made = {}
        self.top = []

    def prepare(self, settings):
        threads = settings["workers, threads"][1]
        torch.set_num_threads(threads)
        key = (settings["form"], threads)
        if key not in self.made:
            self.made = {key: self.forms[settings["form"]](threads)}
        return self.made[key]

    def loader(self, dataset, settings):
        workers = settings["workers, threads"][0]
        options = {"persistent_workers": workers > 0, "pin_memory": self.device == "cuda"}
        return torch.utils.data.DataLoader(dataset, settings["batch"], num_workers=workers, **options)

    @torch.inference_mode()
    def trial(self, settings, seconds):
        """The steady rate: the clock starts once what the workers read ahead is used up."""
        model, loader = self.prepare(settings), self.loader(self.dataset, settings)
        passed_over = min(2 * loader.num_workers + 1, len(loader) // 2)
        began, done = time.perf_counter(), 0
        for index, images in enumerate(loader):
            model(images.to(self.device)).cpu()
            done += len(images)
            if index < passed_over:
                began, done = time.perf_counter(), 0
            elif index > passed_over and time.perf_counter() - began > seconds:
                break
        return done / (time.perf_counter() - began)

    @torch.inference_mode()
    def rate(self, settings):
        model, loader = self.prepare(settings), self.loader(self.dataset, settings)
        # Two batches first, so that the model is warm and the workers have started, with nothing read ahead.
        loader.batch_sampler.sampler = range(min(2 * settings["batch"], len(self.dataset)))
        for images in loader:
            model(images.to(self.device)).cpu()
        loader.batch_sampler.sampler = range(len(self.dataset))

        detector, energies, tops = EnergyBased(None), [], []
        began = time.perf_counter()
        for images in loader:
            logits = model(images.to(self.device, non_blocking=True))
            energies.append(detector.predict_logits(logits))
            tops.append(logits.argmax(1))
        self.top = torch.cat(tops).tolist()
        return len(self.top) / (time.perf_counter() - began)


def in_layout(model, layout, device):
    model = model.to(device, memory_format=layout)
    return lambda images: model(images.contiguous(memory_format=layout))


def eager(case, files, device):
    forms = {
        name: lambda _, layout=layout: in_layout(case.model, layout, device)
        for name, layout in LAYOUTS.items()
    }
    return FromFiles("pytorch-ood", case, files, forms, device)


def scripted(case, path, files, device):
    def frozen(layout):
        model = torch.jit.freeze(torch.jit.load(path, device).to(memory_format=layout).eval())
        return lambda images: model(images.contiguous(memory_format=layout))

    forms = {f"frozen, {name}": lambda _, layout=layout: frozen(layout) for name, layout in LAYOUTS.items()}
    forms["optimize_for_inference"] = lambda _: torch.jit.optimize_for_inference(torch.jit.load(path, device))
    return FromFiles("PyTorch's TorchScript", case, files, forms, device)


def runtime_from_files(case, path, files):
    def opened(threads, spins):
        session = runtime_session(path, threads, spins)
        return lambda images: torch.from_numpy(session.run(None, {"images": images.numpy()})[0])

    forms = {"spinning": lambda n: opened(n, True), "not spinning": lambda n: opened(n, False)}
    return FromFiles("ONNX Runtime with a DataLoader", case, files, forms, "cpu")


class BareForward:
    """ONNX Runtime on a batch that is ready in memory: no files, no decoding and no score."""

    name = "ONNX Runtime's bare forward pass"
    top = None

    def __init__(self, case, path):
        self.path, self.side, self.sessions = path, case.side, {}
        self.choices = {"callers, threads": [[CORES, 1], [1, CORES]], "batch": batch_sizes(case, "cpu")}

    def rate(self, settings):
        return self.trial(settings, seconds=3)

    def trial(self, settings, seconds):
        callers, threads = settings["callers, threads"]
        if threads not in self.sessions:
            self.sessions = {threads: runtime_session(self.path, threads)}
        shape = (settings["batch"], 3, self.side, self.side)
        feed = {"images": np.random.default_rng(0).standard_normal(shape, np.float32)}

        def call(_):
            self.sessions[threads].run(None, feed)
            began, images = time.perf_counter(), 0
            while (elapsed := time.perf_counter() - began) < seconds:
                self.sessions[threads].run(None, feed)
                images += settings["batch"]
            return images / elapsed

        with ThreadPoolExecutor(callers) as pool:
            return sum(pool.map(call, range(callers)))


def best_settings(peer, seconds):
    """One setting at a time, each with the best of those before it."""
    best = {key: values[0] for key, values in peer.choices.items()}
    fastest = max(peer.trial(best, seconds) for _ in range(2))  # The first of all is cold.
    for key, values in peer.choices.items():
        for value in values[1:]:
            if (rate := peer.trial(best | {key: value}, seconds)) > fastest:
                best, fastest = best | {key: value}, rate
    return best
