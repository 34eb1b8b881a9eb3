"""Tables in the layouts of standard tools, and the options that select their parts."""

import tracemalloc

import numpy as np
import openpyxl
import pytest
from scipy import sparse

import rcppml_py as rml

VALUES = [[3, 0], [1, 7], [2, 5]]
GENES, SAMPLES = ["a", "b", "c"], ["s1", "s2"]
BODY = "a\t3\t0\nb\t1\t7\nc\t2\t5\n"
TABLE = "gene\ts1\ts2\n" + BODY
HTSEQ_COUNTERS = "__no_feature\t900\t750\n__ambiguous\t31\t22\n"
FEATURECOUNTS = (
    '# Program:featureCounts v2.0.6; Command:"featureCounts" "-a" "genes.gtf"\n'
    "Geneid\tChr\tStart\tEnd\tStrand\tLength\ts1\ts2\n"
    "a\t1\t100\t899\t+\t800\t3\t0\nb\tX;X\t5;70\t9;90\t-;-\t26\t1\t7\nc\t2\t1\t10\t+\t10\t2\t5\n"
)
# name: (text, annotation columns)
LAYOUTS = {
    "featureCounts": (FEATURECOUNTS, ["Chr", "Start", "End", "Strand", "Length"]),
    "length": ("Geneid,Length,s1,s2\na,80,3,0\nb,90,1,7\nc,70,2,5\n", ["Length"]),
    "cBioPortal": ("Hugo_Symbol,Entrez_Gene_Id,s1,s2\na,7,3,0\nb,,1,7\nc,9,2,5\n", ["Entrez_Gene_Id"]),
    "GEO": (
        '!Series_title\t"A, B"\n' * 60
        + '\n!Sample_title\t"x"\t"y"\n!series_matrix_table_begin\n"ID_REF"\t"s1"\t"s2"\n'
        + f"{BODY}!series_matrix_table_end\n",
        [],
    ),
    "GCT": (
        "#1.2\n3\t2\nName\tDescription\ts1\ts2\na\tna\t3\t0\nb\tna\t1\t7\nc\tna\t2\t5\n",
        ["Description"],
    ),
    "QIIME": (
        "# Constructed from biom file\n#OTU ID\ts1\ts2\ttaxonomy\n"
        "a\t3.0\t0.0\tk__A; p__B\nb\t1.0\t7.0\tk__A; p__C\nc\t2.0\t5.0\tUnassigned\n",
        ["taxonomy"],
    ),
    "quoted text": ('id,s1,s2,note\na,3,0,"one, two"\nb,1,7,"line\nbreak"\nc,2,5,NA\n', ["note"]),
    "all fields quoted": ('"","s1","s2"\n"a","3","0"\n"b","1","7"\n"c","2","5"\n', []),
    "quoted last column": ('id,s1,s2,x,y\n"a",3,0,p,"q, r"\n"b",1,7,"s,t",u\n"c",2,5,v,5" w\n', ["x", "y"]),
    "dates": ("id,visit,s1,s2\na,01.05.2020,3,0\nb,13.05.2020,1,7\nc,02.06.2020,2,5\n", ["visit"]),
    "title": ("Counts of May, 2020\n\n" + TABLE.replace("\t", ","), []),
    "padded title": ("Counts\t\t\n\t\t\n" + TABLE + "\t\t\nSource: field notes\t\t\n", []),
    "comments": ("# one\ngene\ts1\ts2\na\t3\t0\n# two\nb\t1\t7\nc\t2\t5\n", []),
    "trailing separator": ("gene\ts1\ts2\n" + BODY.replace("\n", "\t\n"), []),
    "trailing separator, short header": ("s1\ts2\n" + BODY.replace("\n", "\t\n"), []),
    "one trailing separator": ("gene,s1,s2\na,3,0\nb,1,7,\nc,2,5\n", []),
    "empty first column": (",gene,s1,s2\n,a,3,0\n,b,1,7\n,c,2,5\n", []),
    "names in last column": ("s1,s2,gene\n3,0,a\n1,7,b\n2,5,c\n", []),
    "total column": ("OTU,total,s1,s2\na,3,3,0\nb,8,1,7\nc,7,2,5\n", ["total"]),
    "total row": ("gene\ts1\ts2\nTotal\t6\t12\n" + BODY, []),
    "HTSeq": ("\ts1\ts2\n" + BODY + HTSEQ_COUNTERS, []),
    "STAR, merged": ("gene\ts1\ts2\nN_unmapped\t9\t8\nN_noFeature\t4\t4\n" + BODY, []),
    "mothur": ("label\tGroup\tnumOtus\ta\tb\tc\n0.03\ts1\t3\t3\t1\t2\t\n0.03\ts2\t3\t0\t7\t5\t\n", []),
}


@pytest.fixture
def read_table(tmp_path):
    def read_text(text, **options):
        path = tmp_path / "table.SBS96.all"
        path.write_bytes(text.encode())
        return rml.read_matrix(path, **options)

    return read_text


def assert_matrix_equals(matrix, values=VALUES, rownames=GENES, colnames=SAMPLES):
    np.testing.assert_array_equal(matrix.toarray() if sparse.issparse(matrix) else matrix, values)
    assert [None if x is None else list(x) for x in (matrix.rownames, matrix.colnames)] == [
        rownames,
        colnames,
    ]


@pytest.mark.parametrize("is_sparse", [False, True])
@pytest.mark.parametrize(("text", "annotations"), LAYOUTS.values(), ids=LAYOUTS)
def test_layout_gives_features_by_samples(read_table, text, annotations, is_sparse):
    matrix = read_table(text, sparse=is_sparse)
    assert_matrix_equals(matrix)
    assert sparse.issparse(matrix) == is_sparse
    assert list(matrix.attrs.get("row_annotations", [])) == annotations


def test_attrs_hold_annotations_and_counters(read_table):
    assert read_table(FEATURECOUNTS).attrs["row_annotations"]["Length"].to_dict() == {
        "a": 800,
        "b": 26,
        "c": 10,
    }
    matrix = read_table(BODY + HTSEQ_COUNTERS)
    assert_matrix_equals(matrix, colnames=None)
    assert matrix.attrs["counters"].loc["__no_feature"].tolist() == [900, 750]
    assert_matrix_equals(
        read_table("a\tAA\t3\t0\nb\tBB\t1\t7\nc\tCC\t2\t5\n__no_feature\t\t9\t9\n"), colnames=None
    )


@pytest.mark.parametrize("symbols", [["A"], ["A", "B"], ["A", ""], ["", "B"], ["A", "", ""]], ids=str)
def test_short_htseq_table_with_attributes_keeps_every_gene(read_table, symbols):
    genes = GENES[: len(symbols)]
    lines = [f"{gene}\t{symbol}\t7" for gene, symbol in zip(genes, symbols, strict=True)]
    lines += [f"__{name}\t\t9" for name in ("no_feature", "ambiguous", "too_low_aQual", "not_aligned")]
    assert_matrix_equals(read_table("\n".join(lines)), [[7]] * len(genes), genes, None)


@pytest.mark.parametrize(
    ("template", "name"),
    [("{},{values},{ranks}", "Species"), ("{},{ranks},{values}", "Species"), ("{},{values},{ranks}", "Note")],
)
def test_mostly_missing_rank_is_an_annotation(read_table, template, name):
    genes = [f"ASV{index}" for index in range(80)]
    lines = [template.format('""', values="s1,s2", ranks=f"Genus,{name}")]
    lines += [
        template.format(gene, values="3,0", ranks='"Escherichia",' + ('"coli"' if gene == "ASV70" else "NA"))
        for gene in genes
    ]
    matrix = read_table("\n".join(lines))
    assert_matrix_equals(matrix, [[3, 0]] * 80, genes)
    assert matrix.attrs["row_annotations"].loc["ASV70", name] == "coli"


@pytest.mark.parametrize("header", ["read count", "Sample 1", "Sample A 1", "gene name,read count"])
@pytest.mark.parametrize(
    "names", [["T cell", "B cell"], ["a 1 b", "c 2 d"], ["1 a", "2 b"], ["Plot 1", "Plot 2"]]
)
def test_single_column_with_spaces_in_names(read_table, header, names):
    text = f"{header}\n{names[0]},1.5\n{names[1]},300\n"
    assert_matrix_equals(read_table(text), [[1.5], [300]], names, header.split(",")[-1:])


def test_numbered_names_that_resemble_decimal_commas_need_a_separator(read_table):
    text = "read count\nPlot 1,3\nPlot 2,5\n"
    with pytest.raises(ValueError, match='pass sep=" " or sep=","'):
        read_table(text)
    assert_matrix_equals(read_table(text, sep=","), [[3], [5]], ["Plot 1", "Plot 2"], ["read count"])


def test_star_columns_are_named(read_table):
    text = "N_unmapped\t9\t9\t9\nN_noFeature\t4\t8\t5\na\t3\t0\t3\nb\t8\t1\t7\n"
    assert_matrix_equals(
        read_table(text, columns="stranded_second"), [[3], [7]], ["a", "b"], ["stranded_second"]
    )


@pytest.mark.parametrize(
    ("header", "labels", "expected"),
    [
        ("Mutation type,Trinucleotide", ["C>A,ACA", "C>A,ACG", "T>G,TTT"], ["A[C>A]A", "A[C>A]G", "T[T>G]T"]),
        ("Ref,Var", ["AC,CA", "AC,CG", "TT,GG"], ["AC>CA", "AC>CG", "TT>GG"]),
        ("chr,start,end", ["1,5,9", "1,20,30", "2,5,9"], ["1:5-9", "1:20-30", "2:5-9"]),
        ("quadrat", ["#1", "#2", "#3"], ["#1", "#2", "#3"]),
        ("GeneID", ["70157", "6072", "6072"], ["70157", "6072", "6072"]),
    ],
)
def test_row_names_come_from_label_columns(read_table, header, labels, expected):
    lines = [f"{label},{first},{second}" for label, (first, second) in zip(labels, VALUES, strict=True)]
    assert_matrix_equals(read_table("\n".join([f"{header},s1,s2", *lines])), rownames=expected)


@pytest.mark.parametrize(
    ("text", "message", "options"),
    [
        ("gene,s1,s2\n,1,2\na,3,0\nb,1,7\nc,2,5\n", r"line 2 .* skip_lines=\[2\]", {"skip_lines": [2]}),
        (
            "x,Length,s1,s2\na,9,3,0\nb,9,1,7\nc,8,2,5\n",
            r"annotations=\['Length'\]",
            {"annotations": "Length"},
        ),
        (
            "x,date,s1,s2\na,43952,3,0\nb,43964,1,7\nc,43984,2,5\n",
            r"annotations=\['date'\]",
            {"annotations": "date"},
        ),
        (
            "x,s1,s2,total\na,3,0,9\nb,1,7,9\nc,2,5,9\n",
            r"annotations=\['total'\]",
            {"annotations": ["total"]},
        ),
        (
            "x,s1,soil,s2\na,3,clay,0\nb,1,sand,7\nc,2,peat,5\n",
            "line 2, in column 'soil'",
            {"columns": [1, 3]},
        ),
        ("x,s1,s2,s3\na,3,0,+\nb,1,7,r\nc,2,5,+\n", "column 's3'", {"columns": slice("s1", "s2")}),
        (
            "label Group numOtus a b c\n1 s1 3 3 1 2\n1 s2 3 0 7 5\n2 s1 3 6 0 0\n",
            "name must be one of '1', '2'",
            {"name": "1"},
        ),
    ],
)
def test_ambiguous_table_names_its_option(read_table, text, message, options):
    with pytest.raises(ValueError, match=message):
        read_table(text)
    assert_matrix_equals(read_table(text, **options))


def test_options_select_and_transpose(read_table):
    matrix = read_table(
        "1,2\nn,site,a,b,c\n10,s1,3,1,2\n20,s2,0,7,5\n",
        skip_lines=1,
        row_names="site",
        annotations=0,
        transpose=True,
    )
    assert_matrix_equals(matrix)
    assert matrix.attrs["column_annotations"]["n"].to_dict() == {"s1": 10, "s2": 20}
    assert read_table(LAYOUTS["length"][0], annotations=[]).shape == (3, 3)
    np.testing.assert_array_equal(
        read_table("x,p,q\na,-,-9\nb,1,2\n", na_values=["-", -9]), [[np.nan] * 2, [1, 2]]
    )
    with pytest.raises(ValueError, match="columns has 's3'"):
        read_table(TABLE, columns=["s3"])


def test_single_column_name_may_contain_a_space(read_table):
    assert_matrix_equals(read_table("site 1\n3\n3\n"), [[3], [3]], None, ["site 1"])


def test_gene_names_are_not_annotations(read_table):
    assert read_table("cell,LAT,ID2,IDS\nx,1,2,3\ny,4,5,6\n").shape == (2, 3)


def test_thousands_separators(read_table):
    assert read_table('x,p,q\na,"1,250.5","2,400"\n').tolist() == [[1250.5, 2400]]
    with pytest.raises(ValueError, match="could separate thousands"):
        read_table("x\tp\tq\na\t1.500\t7\n")
    assert read_table("x\tp\tq\na\t1.500\t7\n", decimal=",").tolist() == [[1500, 7]]


@pytest.mark.parametrize(("last_line", "expected"), [("z;0.5;NA", [0.5, np.nan]), ("z;;2,5", [np.nan, 2.5])])
def test_values_after_the_sample_are_parsed(read_table, last_line, expected):
    text = "gene;s1;s2\n" + "g;1;2\n" * 100
    np.testing.assert_array_equal(read_table(text + last_line)[-1], expected)
    with pytest.raises(ValueError, match="line 102 has 2 fields"):
        read_table(text + "z;1")


def test_sparse_read_allocates_no_dense_copy(tmp_path):
    row_count, column_count = 2000, 1000
    header = "\t".join(f"s{index}" for index in range(column_count))
    (tmp_path / "a.tsv").write_text(header + ("\ng\t1" + "\t0" * (column_count - 1)) * row_count)
    tracemalloc.start()
    try:
        with rml.options(threads=1):
            matrix = rml.read_matrix(tmp_path / "a.tsv", sparse=True)
        peak_bytes = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (matrix.shape, matrix.nnz) == ((row_count, column_count), row_count)
    assert peak_bytes < 8 * row_count * column_count / 2


def test_blocks_from_several_threads_are_in_order(read_table, monkeypatch):
    monkeypatch.setattr("rcppml_py._io.readers.table_body._FIELDS_PER_BLOCK", 20)
    expected = np.random.default_rng(0).normal(size=(40, 3))
    lines = ["g,{},{},{}".format(*row) for row in expected]
    with rml.options(threads=2):
        np.testing.assert_array_equal(read_table("\n".join(["gene,x,y,z", *lines])), expected)


def test_workbook_sheet_is_read_as_a_table(tmp_path):
    workbook = openpyxl.Workbook()
    for row in ["Counts"], [], [None, *SAMPLES], ["a", 3, 0], ["b", 1.125, 7], ["NA", 2, None]:
        workbook.active.append(row)
    workbook.create_sheet("empty")
    workbook.save(tmp_path / "a.xlsx")
    expected = [[3, 0], [1.125, 7], [2, np.nan]], ["a", "b", "NA"]
    assert_matrix_equals(rml.read_matrix(tmp_path / "a.xlsx"), *expected)
    workbook.create_sheet("notes").append(["text"])
    workbook.save(tmp_path / "a.xlsx")
    with pytest.raises(ValueError, match="name must be one of 'Sheet', 'notes'"):
        rml.read_matrix(tmp_path / "a.xlsx")
    assert_matrix_equals(rml.read_matrix(tmp_path / "a.xlsx", name="Sheet"), *expected)
