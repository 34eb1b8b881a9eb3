"""The column and row names by which standard tools mark identifiers, annotations and counters."""

import re

import pandas as pd

STAR_COLUMNS = "unstranded", "stranded_first", "stranded_second"

# The patterns match the result of normalize_name.
MOTHUR_HEADER = re.compile(r"label group num\w+s")  # of the first three columns
CHROMOSOME_NAME = re.compile(r"chr|chrom|chromosome|seqnames?")
ANNOTATION_NAME = re.compile(
    r"chrom|chromosome|seqnames?|strand|(gene|transcript)(name|symbol|type|biotype|length)|hugosymbol"
    r"|entrez(gene)?(id)?|(ncbi)?tax(onomy)?id|taxonomy|taxon|consensuslineage|description|compositeelementref"
    r"|locusid|cytoband|eff(ective)?length|(exon|cds|tx)length|gccontent|gcpercent|numexons"
    r"|indelsize|repeatmhsize"
)
MEASURE_NAME = re.compile(r"tpm|[fr]pkm|numreads|(est|expected)counts?")
LENGTH_NAME = re.compile(r"len(gth)?(bp)?")
POSITION_NAME = re.compile(r"(chrom|gene|tx)?(start|end|stop)(bp|pos|position)?")
GENOMIC_CONTEXT_NAME = re.compile(
    r".*(gene|transcript|entrez|ensembl|symbol|refseq).*|chr|chrom.*|seqnames?|strand|eff(ective)?length"
    r"|(target|feature|peak|contig|exon|probe|locus)(id|name)?"
)
GENOMIC_NAME = re.compile(r"width|size|gc|score")
COORDINATE_NAME = re.compile(r"(?:decimal)?(?:(lat)(?:itude)?|(lon)(?:g|gitude)?)")
SITE_NAME = re.compile(
    r"depth|temp(erature)?|elevation|altitude|salinity|ph|year|month|day|area|slope|aspect"
)
TAXONOMY_NAME = re.compile(r"taxonomy|taxon|consensuslineage")
RANK_NAME = re.compile(r"domain|(super|sub)?(kingdom|phylum|class|order|family|genus|species)|strain")
DATE_NAME = re.compile(r"(sample|sampling|survey|collection|event)?date")
TOTAL_NAME = re.compile(r"(grand|row|col|column)?(totals?|sums?)(counts?|reads|abundance)?")
MEAN_NAME = re.compile(r"(row|col|column|base)?(means?|average)")
SECOND_HEADER_NAME = re.compile(r"rep(licate)?s?|year|day|time(point)?|batch|plot|group|dose|units?")

_IDENTIFIER_WORD = re.compile(r"(?i:(?:^|[\W_])id(?:$|[\W_]))|(?:[a-z]|OTU|ASV)I[Dd]$")
_IDENTIFIER_NAME = re.compile(
    r"(entrez)?(gene|otu|asv|feature|sample|site|plot|probe|taxon|tax|cell|entrez)id"
)
_LABEL_NAME = re.compile(
    r"(gene|otu|asv|feature|sample|site|plot|probe|station|cell|releve|quadrat|name|symbol)s?(no|number|name)?"
    r"|entrez(gene)?|species|taxon|taxa|year|date"
)
_HTSEQ_COUNTERS = "no_feature", "ambiguous", "too_low_aQual", "not_aligned", "alignment_not_unique"
_STAR_COUNTERS = "N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous"
_COUNTERS = {*_STAR_COUNTERS, *(prefix + name for name in _HTSEQ_COUNTERS for prefix in ("__", "X__"))}
_LABEL_TEMPLATES: dict[tuple[str, ...], str] = {
    ("ref", "var"): "{}>{}",
    ("type", "subtype", "indelsize", "repeatmhsize"): "{}:{}:{}:{}",
    **{(name, "start", "end"): "{}:{}-{}" for name in ("chr", "chrom", "chromosome", "seqnames")},
}


def normalize_name(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def is_identifier_name(name: str) -> bool:
    """Whether a column with this name holds identifiers even if they are numbers."""
    has_identifier_word = bool(_IDENTIFIER_WORD.search(name)) and not re.search(r"\d", name)
    return has_identifier_word or is_standard_identifier_name(name)


def is_standard_identifier_name(name: str) -> bool:
    """Such as gene_id, unlike a name that merely has the word ID, which a sample's may."""
    return bool(_IDENTIFIER_NAME.fullmatch(normalize_name(name)))


def is_label_name(name: str) -> bool:
    return is_identifier_name(name) or bool(_LABEL_NAME.fullmatch(normalize_name(name)))


def is_star_table(rows: list[list[str]]) -> bool:
    """STAR writes one sample, counted for three strand protocols that have the same unmapped reads."""
    return rows[0][0] == _STAR_COUNTERS[0] and len(rows[0]) == 4 and len(set(rows[0][1:])) == 1


def find_counter_rows(labels: list[str]) -> list[int]:
    counters = _COUNTERS | set(_HTSEQ_COUNTERS if "no_feature" in labels else ())  # HTSeq before 0.5.4
    return [index for index, label in enumerate(labels) if label in counters]


def combine_labels(columns: pd.DataFrame) -> list[str] | None:
    """Return the row names of a mutation catalogue or of genomic ranges, which span several columns."""
    names = tuple(normalize_name(str(name)) for name in columns)
    for key, template in _LABEL_TEMPLATES.items():
        if names[: len(key)] == key:
            return [template.format(*row) for row in columns.itertuples(index=False)]
    offset = int(names[:1] == ("strand",))
    if len(names) < offset + 2:
        return None
    substitutions, contexts = columns.iloc[:, offset], columns.iloc[:, offset + 1]
    if not substitutions.str.fullmatch("[ACGT]>[ACGT]").all() or not contexts.str.fullmatch("[ACGT]+").all():
        return None
    prefixes = columns.iloc[:, 0] + ":" if offset else [""] * len(columns)
    return [
        f"{prefix}{context[: len(context) // 2]}[{substitution}]{context[len(context) // 2 + 1 :]}"
        for prefix, substitution, context in zip(prefixes, substitutions, contexts, strict=True)
    ]
