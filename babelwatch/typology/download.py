"""The similarity sources that babelwatch does not carry, at pinned commits."""

from pathlib import Path

from babelwatch.downloads import PinnedFile, fetch
from babelwatch.user_cache import user_cache

_CHECKSUMS = Path(__file__).with_name("checksums.txt")
_GITHUB = "https://raw.githubusercontent.com"
_ORIGINS = {
    "clics4": f"{_GITHUB}/clics/clics4/a4eb4573015977cdbd8f3a5638fd163f3a8a59ee",
    "glottolog": f"{_GITHUB}/glottolog/glottolog-cldf/b6d3ea20a1a305a94b1e8a1198943f26b7bd2756",
    "grambank": f"{_GITHUB}/grambank/grambank/7ae000cf740f93cdb3e4ec67010668d6795337a9",
    "omw": f"{_GITHUB}/omwn/omw-data/f75be19ec590da12a7a5665e361690b5badb7a25",
    "wals": f"{_GITHUB}/cldf-datasets/wals/014143f81be70ab2923a009035e03e051f4cc2f6",
}
# Grambank's values come as one wide table, which has every coded cell of the release.
_OTHER_ORIGINS = {
    "gb_lang_feat_vals.csv": f"{_GITHUB}/esther2000/typdiv-sampling/b628a5e14c7e5c37369cae6847680ad566230875/data"
}
DATASETS = tuple(_ORIGINS)


def downloaded_folder(dataset: str) -> Path:
    return user_cache() / "typology" / dataset


def download_dataset(dataset: str, copy: str | Path | None = None) -> None:
    """Put a dataset in the user's cache. `copy` is a folder or a URL that has a folder for each dataset."""
    by_origin: dict[str | Path, list[PinnedFile]] = {}
    for line in _CHECKSUMS.read_text(encoding="utf-8").splitlines():
        sha256, path = line.split()
        owner, _, name = path.partition("/")
        if owner == dataset:
            by_origin.setdefault(_origin(dataset, name, copy), []).append(PinnedFile(name, sha256))
    for origin, files in by_origin.items():
        fetch(files, origin, downloaded_folder(dataset))


def _origin(dataset: str, name: str, copy: str | Path | None) -> str | Path:
    if copy is None:
        return _OTHER_ORIGINS.get(name, _ORIGINS[dataset])
    return copy / dataset if isinstance(copy, Path) else f"{copy}/{dataset}"
