"""The networks, each as a PyTorch module with the tensors to call it on."""

import torch
import transformers

DEFAULT = ("microsoft/resnet-50", "sentence-transformers/all-MiniLM-L6-v2")

UNTRAINED = {
    "resnet-18": lambda: transformers.ResNetConfig(
        layer_type="basic", depths=[2, 2, 2, 2], hidden_sizes=[64, 128, 256, 512]
    ),
    "mobilenet-v2": lambda: transformers.MobileNetV2Config(tf_padding=False),
    "convnext-tiny": lambda: transformers.ConvNextConfig(),
}
"""Image classifiers that get random weights, and so need no download."""

IMAGE = (1, 3, 224, 224)
TOKENS, PADDING = 128, 8


class FirstOutput(torch.nn.Module):
    """Gives a model of `transformers` plain tensors as its arguments and result."""

    def __init__(self, model: torch.nn.Module, names: list[str]):
        super().__init__()
        self.model, self.names = model, names

    def forward(self, *inputs: torch.Tensor) -> torch.Tensor:
        return self.model(**dict(zip(self.names, inputs, strict=True)))[0]


def load(name: str) -> tuple[torch.nn.Module, tuple[torch.Tensor, ...]]:
    """`name` is one of `UNTRAINED`, or a model of images or text on Hugging Face."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    torch.manual_seed(0)
    model = _untrained(name) if name in UNTRAINED else _pretrained(name)
    # torch-mlir finds a buffer's value in the `state_dict`, which has only the persistent ones.
    for module in model.modules():
        for key, buffer in list(module.named_buffers(recurse=False)):
            module.register_buffer(key, buffer, persistent=True)
    inputs = _inputs(model)
    return FirstOutput(model, list(inputs)).eval(), tuple(inputs.values())


def size_of_weights(model: torch.nn.Module) -> int:
    return sum(x.nbytes for x in (*model.parameters(), *model.buffers()))


def _untrained(name: str) -> torch.nn.Module:
    model = transformers.AutoModelForImageClassification.from_config(UNTRAINED[name]())
    # With their initial statistics, batch norms do nothing, and the activations die away.
    for module in model.modules():
        if isinstance(module, torch.nn.BatchNorm2d):
            module.momentum = 1.0
    with torch.no_grad():
        model.train()(torch.randn(4, *IMAGE[1:]))
    return model


def _pretrained(name: str) -> torch.nn.Module:
    config = transformers.AutoConfig.from_pretrained(name)
    config.use_cache = False
    is_classifier = any(x.endswith("ForImageClassification") for x in config.architectures or ())
    kind = transformers.AutoModelForImageClassification if is_classifier else transformers.AutoModel
    return kind.from_pretrained(name, config=config)


def _inputs(model: torch.nn.Module) -> dict[str, torch.Tensor]:
    if model.main_input_name == "pixel_values":
        return {"pixel_values": torch.randn(IMAGE)}
    if model.main_input_name != "input_ids":
        raise ValueError(f"it takes {model.main_input_name}, not an image or tokens")
    return {
        "input_ids": torch.randint(model.config.vocab_size, (1, TOKENS)),
        "attention_mask": (torch.arange(TOKENS) < TOKENS - PADDING).long()[None],
    }
