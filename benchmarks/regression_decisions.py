"""How often a comparison of simulated models finds a regression: between equal ones, and after a drop of LPR.

python -m benchmarks.regression_decisions [--runs 100]
"""

import argparse

from tests.comparing.simulation import Design, raises_regression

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
    parser.add_argument("--runs", type=int, default=100)
    runs = parser.parse_args().runs
    print("| Design | Equal models | 95% to 90% |\n|---|---|---|")
    for name, design in DESIGNS.items():
        false = sum(raises_regression(design, (0.95, 0.95), seed) for seed in range(runs))
        caught = sum(raises_regression(design, (0.95, 0.90), seed) for seed in range(runs, 2 * runs))
        print(f"| {name} | {false} of {runs} | {caught} of {runs} |", flush=True)


if __name__ == "__main__":
    main()
