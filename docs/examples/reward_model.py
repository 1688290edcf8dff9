"""Fine-tune a small transformer with a head for each feature, on votes and their reasons.

pip install transformers
python reward_model.py votes.jsonl schema.yaml
"""

import sys

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from pragpref import PairDataset
from pragpref.rewards.paper.losses import joint_loss, swappable_features

MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def train(pairs, epochs=2, device="cpu"):
    """Return a function from prompts and texts to their rewards, [texts, features]."""
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    network = AutoModelForSequenceClassification.from_pretrained(
        MODEL, num_labels=len(pairs.schema.features)
    ).to(device)
    optimizer = torch.optim.AdamW(network.parameters(), lr=1e-4)

    def rewards(prompts, texts):
        tokens = tokenizer(prompts, texts, padding=True, truncation=True, return_tensors="pt")
        return network(**tokens.to(device)).logits

    network.train()
    for _ in range(epochs):
        for batch in torch.utils.data.DataLoader(pairs, batch_size=8, shuffle=True):
            chosen = rewards(batch["prompt"], batch["chosen"])
            losses = joint_loss(
                chosen,
                rewards(batch["prompt"], batch["rejected"]),
                torch.ones(len(chosen), device=device),
                feature_preferences=batch["feature_preferences"].to(device),
                swappable=swappable_features(batch["mask"].to(device)),
            )
            optimizer.zero_grad()
            losses.mean().backward()
            optimizer.step()
    network.eval()
    return torch.no_grad()(rewards)


if __name__ == "__main__":
    pairs = PairDataset(*sys.argv[1:3])
    rewards, first = train(pairs), pairs[0]
    both = rewards([first["prompt"]] * 2, [first["chosen"], first["rejected"]])
    for name, (chosen, rejected) in zip(pairs.schema.names, both.T.tolist(), strict=True):
        print(f"{name}: {chosen:.2f} against {rejected:.2f}")
