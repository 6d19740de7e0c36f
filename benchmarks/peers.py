"""The scripts that an analyst would write instead: python peers.py pandas|polars FILE"""

import sys


def with_pandas(path: str) -> None:
    import pandas as pd
    from sklearn.metrics import average_precision_score, roc_auc_score

    table = {"csv": pd.read_csv, "xlsx": pd.read_excel, "parquet": pd.read_parquet}[path.rsplit(".", 1)[1]](path)
    table = table.dropna(subset="outcome") if table["outcome"].hasnans else table
    for name in table.filter(like="score"):
        arguments = {"y_true": table["outcome"], "y_score": table[name], "sample_weight": table.get("weight")}
        print(roc_auc_score(**arguments), average_precision_score(**arguments))


def with_polars(path: str) -> None:
    import polars as pl
    from rapidstats.metrics import average_precision, roc_auc

    table = {"csv": pl.read_csv, "xlsx": pl.read_excel, "parquet": pl.read_parquet}[path.rsplit(".", 1)[1]](path)
    table = table.drop_nulls("outcome")
    for name in (name for name in table.columns if "score" in name):
        arguments = table["outcome"], table[name], table.get_column("weight", default=None)
        print(roc_auc(*arguments), average_precision(*arguments))


if __name__ == "__main__":
    {"pandas": with_pandas, "polars": with_polars}[sys.argv[1]](sys.argv[2])
