"""The formats' names, apart from their code so that `--help` starts quickly."""

READ_FORMATS = (
    "text",
    "lines",
    "jsonl",
    "table",
    "csv",
    "tsv",
    "xlsx",
    "band",
    "senseval",
    "unified",
    "semcor",
    "conllu",
)
WRITE_FORMATS = ("jsonl", "csv", "xlsx", "senseval", "unified")
INVENTORY_FORMATS = ("wordnet", "lmf", "omw", "hownet", "senseval", "table")
COLUMN_ROLES = ("text", "left", "hit", "right", "id", "doc", "sense", "word", "start", "end")
