import numpy as np
import pytest

import rcppml_py as rml


def write_table(directory, header):
    values = np.random.default_rng(0).integers(0, 50, (6, header.count(",")))
    lines = [header, *(",".join([f"row{index}", *map(str, row)]) for index, row in enumerate(values))]
    (directory / "table.csv").write_text("\n".join(lines) + "\n")
    return directory / "table.csv"


@pytest.mark.parametrize(
    "header",
    [
        "gene,Naive,Memory,Plasma,GC",
        "gene,CTL,DEX,CHR",
        "gene,Start,Mid,End",
        "gene,ID_A,ID_B,WT_A,WT_B",
        "species,Boise_ID,Reno_NV,Bend_OR,Moscow_ID",
    ],
)
def test_sample_named_like_an_annotation_is_not_dropped(tmp_path, header):
    path = write_table(tmp_path, header)
    with pytest.raises(ValueError, match="annotations="):
        rml.read_matrix(path)
    assert list(rml.read_matrix(path, annotations=[]).colnames) == header.split(",")[1:]


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        (",CD3E,LYZ,MS4A1,CHRNA1,GC", "CD3E LYZ MS4A1 CHRNA1 GC"),
        ("gene,exon_length,s1,s2", "s1 s2"),
        ("gene,len,s1,s2", "s1 s2"),
        ("gene,Chr,Start,End,GC,s1,s2", "s1 s2"),
        ("Site,Elevation,Latitude,Longitude,sp1,sp2,sp3", "sp1 sp2 sp3"),
        ("Site,decimalLatitude,decimalLongitude,sp1,sp2", "sp1 sp2"),
    ],
)
def test_data_columns_are_identified(tmp_path, header, expected):
    assert list(rml.read_matrix(write_table(tmp_path, header)).colnames) == expected.split()


def test_mothur_table_of_asvs_is_transposed(tmp_path):
    (tmp_path / "a.shared").write_text("label\tGroup\tnumASVs\tA1\tA2\nASV\tF0\t2\t3\t4\nASV\tF1\t2\t5\t6\n")
    table = rml.read_matrix(tmp_path / "a.shared")
    assert (list(table.rownames), list(table.colnames)) == (["A1", "A2"], ["F0", "F1"])
    np.testing.assert_array_equal(table, [[3, 5], [4, 6]])


@pytest.mark.parametrize(
    "header",
    [
        ["Name", "Length", "EffectiveLength", "TPM", "NumReads"],
        ["target_id", "length", "eff_length", "tpm", "est_counts"],
        ["gene_id", "effective_length", "TPM", "FPKM", "expected_count"],
    ],
)
def test_one_sample_in_several_units_needs_a_column(tmp_path, header):
    path = tmp_path / "quant.tsv"
    path.write_text("\t".join(header) + "\nENST1\t900\t700.5\t1.5\t3\nENST2\t400\t210.2\t9.25\t7\n")
    with pytest.raises(ValueError, match="columns="):
        rml.read_matrix(path)
    assert rml.read_matrix(path, columns=[header[-1]]).tolist() == [[3], [7]]
