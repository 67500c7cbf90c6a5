"""The names of models and queues, apart from their code so that front ends start without NumPy."""

DEFAULT_MODEL = "ig-bayes"
MODEL_NAMES = (DEFAULT_MODEL, "naive-bayes", "yu", "serban-tatar")
DEFAULT_CONFIDENCE = 0.95
QUEUES = ("uncertain", "proposed", "blind", "agents", "disputed", "skipped", "audit")
CHECKING_QUEUES = ("proposed", "blind", "audit")  # whose answers can test confidence
DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"


def is_calibrated(model: str) -> bool:
    """Whether the model's confidence promises a true rate."""
    return model == DEFAULT_MODEL
