"""The 22 queries of TPC-H for Polars, with the specification's parameters for validation.

They join their tables in about the order of their SQL, and leave the rest to the optimiser.
"""

import subprocess
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import NamedTuple

import polars as pl
from polars import col


class Tables(NamedTuple):
    customer: pl.LazyFrame
    lineitem: pl.LazyFrame
    nation: pl.LazyFrame
    orders: pl.LazyFrame
    part: pl.LazyFrame
    partsupp: pl.LazyFrame
    region: pl.LazyFrame
    supplier: pl.LazyFrame


def generate(folder: Path, scale: float) -> Tables:
    """Scans of Parquet files, which are written unless the folder has them."""
    paths = [folder / f"{name}.parquet" for name in Tables._fields]
    if not all(path.exists() for path in paths):
        options = [f"--scale-factor={scale}", f"--output-dir={folder}", "--quiet"]
        subprocess.run(["tpchgen-cli", "parquet", *options], check=True)
    return Tables(*map(pl.scan_parquet, paths))


def with_floats(table: pl.LazyFrame) -> pl.LazyFrame:
    return table.with_columns(pl.selectors.decimal().cast(pl.Float64))


VOLUME = col("l_extendedprice") * (1 - col("l_discount"))


def during(column: str, first: date, end: date) -> pl.Expr:
    return col(column).is_between(first, end, closed="left")


def nations_of(t: Tables, region: str) -> pl.LazyFrame:
    chosen = t.region.filter(col("r_name") == region)
    return t.nation.join(chosen, left_on="n_regionkey", right_on="r_regionkey")


def q1(t: Tables) -> pl.LazyFrame:
    return (
        t.lineitem.filter(col("l_shipdate") <= date(1998, 9, 2))
        .group_by("l_returnflag", "l_linestatus")
        .agg(
            sum_qty=col("l_quantity").sum(),
            sum_base_price=col("l_extendedprice").sum(),
            sum_disc_price=VOLUME.sum(),
            sum_charge=(VOLUME * (1 + col("l_tax"))).sum(),
            avg_qty=col("l_quantity").mean(),
            avg_price=col("l_extendedprice").mean(),
            avg_disc=col("l_discount").mean(),
            count_order=pl.len(),
        )
        .sort("l_returnflag", "l_linestatus")
    )


def q2(t: Tables) -> pl.LazyFrame:
    offers = (
        t.part.filter(col("p_size") == 15, col("p_type").str.ends_with("BRASS"))
        .join(t.partsupp, left_on="p_partkey", right_on="ps_partkey")
        .join(t.supplier, left_on="ps_suppkey", right_on="s_suppkey")
        .join(nations_of(t, "EUROPE"), left_on="s_nationkey", right_on="n_nationkey")
    )
    cheapest = offers.group_by("p_partkey").agg(col("ps_supplycost").min())
    return (
        offers.join(cheapest, on=["p_partkey", "ps_supplycost"])
        .select(
            "s_acctbal",
            "s_name",
            "n_name",
            "p_partkey",
            "p_mfgr",
            "s_address",
            "s_phone",
            "s_comment",
        )
        .sort("s_acctbal", "n_name", "s_name", "p_partkey", descending=[True, False, False, False])
        .head(100)
    )


def q3(t: Tables) -> pl.LazyFrame:
    day = date(1995, 3, 15)
    return (
        t.customer.join(t.orders, left_on="c_custkey", right_on="o_custkey")
        .join(t.lineitem, left_on="o_orderkey", right_on="l_orderkey")
        .filter(
            col("c_mktsegment") == "BUILDING", col("o_orderdate") < day, col("l_shipdate") > day
        )
        .group_by("o_orderkey", "o_orderdate", "o_shippriority")
        .agg(revenue=VOLUME.sum())
        .select(col("o_orderkey").alias("l_orderkey"), "revenue", "o_orderdate", "o_shippriority")
        .sort("revenue", "o_orderdate", descending=[True, False])
        .head(10)
    )


def q4(t: Tables) -> pl.LazyFrame:
    late = t.lineitem.filter(col("l_commitdate") < col("l_receiptdate"))
    return (
        t.orders.filter(during("o_orderdate", date(1993, 7, 1), date(1993, 10, 1)))
        .join(late, left_on="o_orderkey", right_on="l_orderkey", how="semi")
        .group_by("o_orderpriority")
        .agg(order_count=pl.len())
        .sort("o_orderpriority")
    )


def q5(t: Tables) -> pl.LazyFrame:
    return (
        nations_of(t, "ASIA")
        .join(t.customer, left_on="n_nationkey", right_on="c_nationkey")
        .join(t.orders, left_on="c_custkey", right_on="o_custkey")
        .join(t.lineitem, left_on="o_orderkey", right_on="l_orderkey")
        .join(
            t.supplier, left_on=["l_suppkey", "n_nationkey"], right_on=["s_suppkey", "s_nationkey"]
        )
        .filter(during("o_orderdate", date(1994, 1, 1), date(1995, 1, 1)))
        .group_by("n_name")
        .agg(revenue=VOLUME.sum())
        .sort("revenue", descending=True)
    )


def q6(t: Tables) -> pl.LazyFrame:
    return t.lineitem.filter(
        during("l_shipdate", date(1994, 1, 1), date(1995, 1, 1)),
        col("l_discount").is_between(0.05, 0.07),
        col("l_quantity") < 24,
    ).select(revenue=(col("l_extendedprice") * col("l_discount")).sum())


def q7(t: Tables) -> pl.LazyFrame:
    both = t.nation.filter(col("n_name").is_in(["FRANCE", "GERMANY"]))
    sellers = t.supplier.join(both, left_on="s_nationkey", right_on="n_nationkey")
    buyers = t.customer.join(both, left_on="c_nationkey", right_on="n_nationkey")
    return (
        sellers.select("s_suppkey", supp_nation="n_name")
        .join(t.lineitem, left_on="s_suppkey", right_on="l_suppkey")
        .join(t.orders, left_on="l_orderkey", right_on="o_orderkey")
        .join(
            buyers.select("c_custkey", cust_nation="n_name"),
            left_on="o_custkey",
            right_on="c_custkey",
        )
        .filter(
            col("supp_nation") != col("cust_nation"),
            col("l_shipdate").is_between(date(1995, 1, 1), date(1996, 12, 31)),
        )
        .group_by("supp_nation", "cust_nation", l_year=col("l_shipdate").dt.year())
        .agg(revenue=VOLUME.sum())
        .sort("supp_nation", "cust_nation", "l_year")
    )


def q8(t: Tables) -> pl.LazyFrame:
    buyers = nations_of(t, "AMERICA").select("n_nationkey")
    from_brazil = pl.when(col("n_name") == "BRAZIL").then(VOLUME).otherwise(0)
    return (
        t.part.join(t.lineitem, left_on="p_partkey", right_on="l_partkey")
        .join(t.supplier, left_on="l_suppkey", right_on="s_suppkey")
        .join(t.orders, left_on="l_orderkey", right_on="o_orderkey")
        .join(t.customer, left_on="o_custkey", right_on="c_custkey")
        .join(buyers, left_on="c_nationkey", right_on="n_nationkey")
        .join(t.nation, left_on="s_nationkey", right_on="n_nationkey")
        .filter(
            col("p_type") == "ECONOMY ANODIZED STEEL",
            col("o_orderdate").is_between(date(1995, 1, 1), date(1996, 12, 31)),
        )
        .group_by(o_year=col("o_orderdate").dt.year())
        .agg(mkt_share=(from_brazil.sum() / VOLUME.sum()).round(2))
        .sort("o_year")
    )


def q9(t: Tables) -> pl.LazyFrame:
    return (
        t.part.filter(col("p_name").str.contains("green"))
        .join(t.partsupp, left_on="p_partkey", right_on="ps_partkey")
        .join(t.supplier, left_on="ps_suppkey", right_on="s_suppkey")
        .join(t.lineitem, left_on=["p_partkey", "ps_suppkey"], right_on=["l_partkey", "l_suppkey"])
        .join(t.orders, left_on="l_orderkey", right_on="o_orderkey")
        .join(t.nation, left_on="s_nationkey", right_on="n_nationkey")
        .group_by(nation="n_name", o_year=col("o_orderdate").dt.year())
        .agg(sum_profit=(VOLUME - col("ps_supplycost") * col("l_quantity")).sum())
        .sort("nation", "o_year", descending=[False, True])
    )


def q10(t: Tables) -> pl.LazyFrame:
    details = ["c_acctbal", "n_name", "c_address", "c_phone", "c_comment"]
    return (
        t.customer.join(t.orders, left_on="c_custkey", right_on="o_custkey")
        .join(t.lineitem, left_on="o_orderkey", right_on="l_orderkey")
        .join(t.nation, left_on="c_nationkey", right_on="n_nationkey")
        .filter(
            during("o_orderdate", date(1993, 10, 1), date(1994, 1, 1)), col("l_returnflag") == "R"
        )
        .group_by("c_custkey", "c_name", *details)
        .agg(revenue=VOLUME.sum())
        .select("c_custkey", "c_name", "revenue", *details)
        .sort("revenue", descending=True)
        .head(20)
    )


def q11(t: Tables) -> pl.LazyFrame:
    stock = (
        t.partsupp.join(t.supplier, left_on="ps_suppkey", right_on="s_suppkey")
        .join(t.nation, left_on="s_nationkey", right_on="n_nationkey")
        .filter(col("n_name") == "GERMANY")
        .select("ps_partkey", value=col("ps_supplycost") * col("ps_availqty"))
    )
    # The fraction is 0.0001 over the scale factor, which is one over the number of suppliers.
    least = stock.select(total=col("value").sum()).join(t.supplier.select(pl.len()), how="cross")
    return (
        stock.group_by("ps_partkey")
        .agg(col("value").sum())
        .join(least, how="cross")
        .filter(col("value") * col("len") > col("total"))
        .select("ps_partkey", "value")
        .sort("value", "ps_partkey", descending=[True, False])
    )


def q12(t: Tables) -> pl.LazyFrame:
    urgent = col("o_orderpriority").is_in(["1-URGENT", "2-HIGH"])
    return (
        t.orders.join(t.lineitem, left_on="o_orderkey", right_on="l_orderkey")
        .filter(
            col("l_shipmode").is_in(["MAIL", "SHIP"]),
            col("l_commitdate") < col("l_receiptdate"),
            col("l_shipdate") < col("l_commitdate"),
            during("l_receiptdate", date(1994, 1, 1), date(1995, 1, 1)),
        )
        .group_by("l_shipmode")
        .agg(high_line_count=urgent.sum(), low_line_count=(~urgent).sum())
        .sort("l_shipmode")
    )


def q13(t: Tables) -> pl.LazyFrame:
    plain = t.orders.filter(~col("o_comment").str.contains("special.*requests"))
    return (
        t.customer.join(plain, left_on="c_custkey", right_on="o_custkey", how="left")
        .group_by("c_custkey")
        .agg(c_count=col("o_orderkey").count())
        .group_by("c_count")
        .agg(custdist=pl.len())
        .sort("custdist", "c_count", descending=True)
    )


def q14(t: Tables) -> pl.LazyFrame:
    promoted = pl.when(col("p_type").str.starts_with("PROMO")).then(VOLUME).otherwise(0)
    return (
        t.lineitem.join(t.part, left_on="l_partkey", right_on="p_partkey")
        .filter(during("l_shipdate", date(1995, 9, 1), date(1995, 10, 1)))
        .select(promo_revenue=(100 * promoted.sum() / VOLUME.sum()).round(2))
    )


def q15(t: Tables) -> pl.LazyFrame:
    revenues = (
        t.lineitem.filter(during("l_shipdate", date(1996, 1, 1), date(1996, 4, 1)))
        .group_by("l_suppkey")
        .agg(total_revenue=VOLUME.sum())
    )
    return (
        t.supplier.join(revenues, left_on="s_suppkey", right_on="l_suppkey")
        .filter(col("total_revenue") == col("total_revenue").max())
        .select("s_suppkey", "s_name", "s_address", "s_phone", "total_revenue")
        .sort("s_suppkey")
    )


def q16(t: Tables) -> pl.LazyFrame:
    faulty = t.supplier.filter(col("s_comment").str.contains("Customer.*Complaints"))
    return (
        t.partsupp.join(t.part, left_on="ps_partkey", right_on="p_partkey")
        .filter(
            col("p_brand") != "Brand#45",
            ~col("p_type").str.starts_with("MEDIUM POLISHED"),
            col("p_size").is_in([49, 14, 23, 45, 19, 3, 36, 9]),
        )
        .join(faulty, left_on="ps_suppkey", right_on="s_suppkey", how="anti")
        .group_by("p_brand", "p_type", "p_size")
        .agg(supplier_cnt=col("ps_suppkey").n_unique())
        .sort("supplier_cnt", "p_brand", "p_type", "p_size", descending=[True, False, False, False])
    )


def q17(t: Tables) -> pl.LazyFrame:
    lines = t.lineitem.join(t.part, left_on="l_partkey", right_on="p_partkey").filter(
        col("p_brand") == "Brand#23", col("p_container") == "MED BOX"
    )
    usual = lines.group_by("l_partkey").agg(small=0.2 * col("l_quantity").mean())
    return (
        lines.join(usual, on="l_partkey")
        .filter(col("l_quantity") < col("small"))
        .select(avg_yearly=(col("l_extendedprice").sum() / 7).round(2))
    )


def q18(t: Tables) -> pl.LazyFrame:
    large = (
        t.lineitem.group_by("l_orderkey")
        .agg(col("l_quantity").sum())
        .filter(col("l_quantity") > 300)
    )
    return (
        t.orders.join(large, left_on="o_orderkey", right_on="l_orderkey", how="semi")
        .join(t.lineitem, left_on="o_orderkey", right_on="l_orderkey")
        .join(t.customer, left_on="o_custkey", right_on="c_custkey")
        .group_by("c_name", "o_custkey", "o_orderkey", "o_orderdate", "o_totalprice")
        .agg(sum_quantity=col("l_quantity").sum())
        .sort("o_totalprice", "o_orderdate", descending=[True, False])
        .head(100)
    )


def q19(t: Tables) -> pl.LazyFrame:
    def kind(brand: str, containers: list[str], quantity: int, size: int) -> pl.Expr:
        return (
            (col("p_brand") == brand)
            & col("p_container").is_in(containers)
            & col("l_quantity").is_between(quantity, quantity + 10)
            & col("p_size").is_between(1, size)
        )

    return (
        t.lineitem.join(t.part, left_on="l_partkey", right_on="p_partkey")
        .filter(
            col("l_shipmode").is_in(["AIR", "AIR REG"]),
            col("l_shipinstruct") == "DELIVER IN PERSON",
            kind("Brand#12", ["SM CASE", "SM BOX", "SM PACK", "SM PKG"], 1, 5)
            | kind("Brand#23", ["MED BAG", "MED BOX", "MED PKG", "MED PACK"], 10, 10)
            | kind("Brand#34", ["LG CASE", "LG BOX", "LG PACK", "LG PKG"], 20, 15),
        )
        .select(revenue=VOLUME.sum())
    )


def q20(t: Tables) -> pl.LazyFrame:
    shipped = (
        t.lineitem.filter(during("l_shipdate", date(1994, 1, 1), date(1995, 1, 1)))
        .group_by("l_partkey", "l_suppkey")
        .agg(shipped=col("l_quantity").sum())
    )
    forest = t.part.filter(col("p_name").str.starts_with("forest"))
    excess = (
        t.partsupp.join(forest, left_on="ps_partkey", right_on="p_partkey", how="semi")
        .join(shipped, left_on=["ps_partkey", "ps_suppkey"], right_on=["l_partkey", "l_suppkey"])
        .filter(2 * col("ps_availqty") > col("shipped"))
    )
    return (
        t.supplier.join(t.nation, left_on="s_nationkey", right_on="n_nationkey")
        .filter(col("n_name") == "CANADA")
        .join(excess, left_on="s_suppkey", right_on="ps_suppkey", how="semi")
        .select("s_name", "s_address")
        .sort("s_name")
    )


def q21(t: Tables) -> pl.LazyFrame:
    def with_suppliers(lines: pl.LazyFrame, several: bool) -> pl.LazyFrame:
        differ = col("l_suppkey").min() != col("l_suppkey").max()
        orders = lines.group_by("l_orderkey").agg(several=differ)
        return orders.filter(col("several") if several else ~col("several"))

    late = t.lineitem.filter(col("l_receiptdate") > col("l_commitdate"))
    return (
        t.supplier.join(late, left_on="s_suppkey", right_on="l_suppkey")
        .join(t.orders, left_on="l_orderkey", right_on="o_orderkey")
        .join(t.nation, left_on="s_nationkey", right_on="n_nationkey")
        .filter(col("o_orderstatus") == "F", col("n_name") == "SAUDI ARABIA")
        .join(with_suppliers(t.lineitem, several=True), on="l_orderkey", how="semi")
        .join(with_suppliers(late, several=False), on="l_orderkey", how="semi")
        .group_by("s_name")
        .agg(numwait=pl.len())
        .sort("numwait", "s_name", descending=[True, False])
        .head(100)
    )


def q22(t: Tables) -> pl.LazyFrame:
    callers = t.customer.with_columns(cntrycode=col("c_phone").str.slice(0, 2)).filter(
        col("cntrycode").is_in(["13", "31", "23", "29", "30", "18", "17"])
    )
    usual = callers.filter(col("c_acctbal") > 0).select(usual=col("c_acctbal").mean())
    return (
        callers.join(usual, how="cross")
        .filter(col("c_acctbal") > col("usual"))
        .join(t.orders, left_on="c_custkey", right_on="o_custkey", how="anti")
        .group_by("cntrycode")
        .agg(numcust=pl.len(), totacctbal=col("c_acctbal").sum())
        .sort("cntrycode")
    )


QUERIES: dict[int, Callable[[Tables], pl.LazyFrame]] = {
    number: globals()[f"q{number}"] for number in range(1, 23)
}
