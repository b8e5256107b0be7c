"""The one cache. A function of a view is decorated with `cached`, and its key is made from its arguments."""

import inspect
from annotationlib import Format
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import update_wrapper
from typing import Any, Concatenate, cast

import numpy as np
import pandas as pd

from geotext import paging
from geotext.errors import NotPreparedError
from geotext.result_tables import Tables
from geotext.service.lru import LruCache
from geotext.service.view import View
from geotext.workspace import result_store

_VERSION = "view_version"  # the table in which a kept result says which lists and decisions it is of


@dataclass(frozen=True)
class _Options:
    documents_only: bool
    on_disk: bool
    latest_only: bool
    optional: bool
    size: int


_may_compute: ContextVar[Callable[[_Options], bool]] = ContextVar("may_compute", default=lambda _: True)


class CachedFunction[**Arguments, Value]:
    """A function whose first argument is a view, and whose results are held with the view's dataset."""

    def __init__(self, function: Callable[Concatenate[View, Arguments], Value], options: _Options) -> None:
        self._function = function
        self._options = options
        self._signature = inspect.signature(function, annotation_format=Format.STRING)
        update_wrapper(self, function)

    def __call__(self, view: View, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
        return self._get(view, args, kwargs, self._function)

    def offer(self, view: View, compute: Callable[[], Value]) -> None:
        """Supply the result by a cheaper route, unless it is there already."""
        self._get(view, (), {}, lambda _: compute())

    def _get(self, view: View, args: tuple[Any, ...], kwargs: dict[str, Any], compute: Callable[..., Value]) -> Value:
        if self._options.documents_only:
            view = view.documents_only()
        bound = self._signature.bind(view, *args, **kwargs)
        bound.apply_defaults()
        settings = tuple(bound.arguments.values())[1:]

        def fetch() -> Value:
            if not self._options.on_disk:
                return compute(view, *args, **kwargs)
            return cast(Value, self._through_disk(view, settings, lambda: compute(view, *args, **kwargs)))

        held = view.dataset.results(view.narrowing).setdefault(self, LruCache(self._options.size))
        return held.get((view.name_lists, view.decisions, settings), fetch)

    def _through_disk(self, view: View, settings: tuple[Any, ...], compute: Callable[[], Any]) -> Tables:
        """The disk holds one result for each setting. A change of lists or decisions replaces it."""
        fingerprint = view.dataset.fingerprint
        workspace = view.dataset.workspace if fingerprint else None
        owner = "" if self._options.documents_only else view.name
        in_key, in_version = ((), settings) if self._options.latest_only else (settings, ())
        key = (self._function.__module__, self._function.__name__, view.documents_digest, owner, _token(in_key))
        version = f"{view.digest} {_token(in_version)}"
        kept = result_store.read(workspace, fingerprint, key) if workspace else None
        if kept and kept.pop(_VERSION).iat[0, 0] == version:
            return kept
        if not _may_compute.get()(self._options):
            raise NotPreparedError
        tables: Tables = compute()
        if workspace:
            result_store.write(workspace, fingerprint, key, tables | {_VERSION: pd.DataFrame({"digest": [version]})})
        paging.trim()
        return tables


def cached[**Arguments, Value](
    *,
    documents_only: bool = False,
    on_disk: bool = False,
    latest_only: bool = False,
    optional: bool = False,
    size: int = 4,
) -> Callable[[Callable[Concatenate[View, Arguments], Value]], CachedFunction[Arguments, Value]]:
    """Cache a function by its view and its other arguments, which must be hashable.

    Parameters
    ----------
    documents_only
        Call the function without the view's name lists and decisions, so that its result outlasts changes to them.
    on_disk
        Also keep the result in the workspace. It must be a dict of DataFrames.
    latest_only
        Keep on disk only the result for the last arguments, because it is large.
    optional
        Mark long work that no page needs to open, such as a paper's experiment. See `without_optional_work`.
    size
        How many results to hold in memory for each corpus and filter.
    """
    options = _Options(documents_only, on_disk, latest_only, optional, size)
    return lambda function: CachedFunction(function, options)


def without_optional_work() -> AbstractContextManager[None]:
    """Return a context in which an optional result that has not been computed raises NotPreparedError."""
    return _restricted(lambda options: not options.optional)


def without_long_work() -> AbstractContextManager[None]:
    """Return a context in which any result for the disk that has not been computed raises NotPreparedError."""
    return _restricted(lambda _: False)


@contextmanager
def _restricted(allows: Callable[[_Options], bool]) -> Iterator[None]:
    outer = _may_compute.get()
    token = _may_compute.set(lambda options: outer(options) and allows(options))
    try:
        yield
    finally:
        _may_compute.reset(token)


def _token(value: Any) -> object:
    """A setting in a form whose repr is the same in every process. Anything but plain data needs a `digest`."""
    if isinstance(value, tuple):
        return tuple(map(_token, value))
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, str | int | float | pd.Timestamp):
        return value
    return value.digest
