from c45core.ingest.demo import DemoWorld


def test_the_same_seed_gives_the_same_clearly_labelled_extracts(tmp_path):
    texts = []
    for world in (DemoWorld(1000), DemoWorld(1000)):
        world.advance(["SYN-0000001"])
        path = world.write_extract(tmp_path)
        texts.append(path.read_text())
    assert texts[0] == texts[1]
    assert path.name == "synthetic-2026-02.csv"
    assert all(line.startswith("SYN-") for line in texts[0].splitlines()[1:])
