"""Time and memory of `import_dataset` and `train` on PostgreSQL, with every rater a member.

python -m benchmarks.scale FOLDER…
"""

from benchmarks.scale_sites import measured, parser, sites


def main() -> None:
    with sites(parser(__doc__).parse_args()) as found:
        for folder, site in found.items():
            steps = {"train": ["train"]}
            if not site.sql("SELECT 1 FROM datasets_dataset"):
                steps = {"import": ["import_dataset", folder, "--as-members"], **steps}
            for step, command in steps.items():
                seconds, memory = measured(site, *command)
                print(f"{folder.name}: {step}: {seconds:.1f} s, {memory:.2f} GiB", flush=True)
                print("   ", site.processes[-1].said().splitlines()[-1], flush=True)
            [(lists, size)] = site.sql(
                "SELECT count(*), pg_database_size(current_database()) FROM filtering_storedlist"
            )
            model = max(file.stat().st_size for file in (site.home / "store/models").iterdir())
            print(f"    {lists:,} lists; database {size >> 20:,} MiB; model {model >> 20:,} MiB")


if __name__ == "__main__":
    main()
