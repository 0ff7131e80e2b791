"""CAH: attention over text and graph. Only learning needs PyTorch; ranking reads arrays."""
