"""How often a comparison of simulated models finds a regression: between equal ones, and after a drop of LPR.

python -m benchmarks.regression_decisions [--batches 2]
"""

import argparse

from tests.comparing.simulation import Design, count_regressions

BATCH = 100
DESIGNS = {
    "1,000 prompts in one language": Design(1000),
    "10 prompts in each of 100 languages": Design(10, 100),
    "200 prompts in 5 languages, 3 repeats, correlated": Design(200, 5, repeats=(3, 3), alike=0.5),
    "1,000 prompts, 5 repeats against 1, correlated": Design(1000, repeats=(5, 1), alike=0.5),
    "50 prompts in 20 languages, correlated": Design(50, 20, alike=0.5),
    "200 prompts in 5 languages, a judge, 8 categories, 3% unscored": Design(200, 5, unscored=0.03, judged=True),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--batches", type=int, default=2, help=f"Each has {BATCH} runs.")
    batches = parser.parse_args().batches
    runs = batches * BATCH
    print("| Design | Equal models | 95% to 90% |\n|---|---|---|")
    for name, design in DESIGNS.items():
        false = sum(count_regressions(design, (0.95, 0.95), BATCH, [0, seed]) for seed in range(batches))
        caught = sum(count_regressions(design, (0.95, 0.90), BATCH, [1, seed]) for seed in range(batches))
        print(f"| {name} | {false} of {runs} | {caught} of {runs} |", flush=True)


if __name__ == "__main__":
    main()
