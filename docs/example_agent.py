"""An agent that picks the sense whose gloss and examples share most words with the context."""

import json
import re
import sys


def words(text):
    return {word for word in re.findall(r"\w+", text.lower()) if len(word) > 3}


for line in sys.stdin:
    context = json.loads(line)
    around = words(context["text"][: context["start"]] + context["text"][context["end"] :])
    shared = {
        entry["sense"]: around & words(" ".join([entry["gloss"], *entry["examples"]]))
        for entry in context["inventory"]
    }
    sense = max(shared, key=lambda name: len(shared[name]))
    rationale = f"shares: {', '.join(sorted(shared[sense])) or 'nothing, so the first sense'}"
    print(json.dumps({"id": context["id"], "sense": sense, "rationale": rationale}))
