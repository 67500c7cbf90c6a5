"""What the workbench can show about a word besides its proposals."""

from wsdtui.learn.clusters import Cluster, usage_clusters
from wsdtui.learn.review import Doubt, doubted_gold, nearest_judged
from wsdtui.learn.suggestions import SeedSuggestion, strongest_collocations, suggest_seeds

__all__ = [
    "Cluster",
    "Doubt",
    "SeedSuggestion",
    "doubted_gold",
    "nearest_judged",
    "strongest_collocations",
    "suggest_seeds",
    "usage_clusters",
]
