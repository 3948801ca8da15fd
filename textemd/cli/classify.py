"""`textemd train`, `predict` and `evaluate`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import textemd
from textemd.cli import options, output, pictures
from textemd.cli.messages import rows_named, say
from textemd.errors import InputError

if TYPE_CHECKING:
    from textemd.readers.datasets import Dataset

Data = Annotated[Path, typer.Argument(help="CSV, TSV, JSON Lines or Excel, or a folder per class.")]


class MethodChoice(StrEnum):
    KERNEL = "kernel"
    KNN = "knn"


Method = Annotated[
    MethodChoice | None,
    typer.Option(help="A kernel machine (the default, and more accurate) or nearest neighbours."),
]
LabelSeparator = Annotated[
    str | None, typer.Option(help="What parts the labels, if a cell may hold several.")
]
Neighbors = Annotated[
    int | None,
    typer.Option(
        "--neighbors", "-k", min=1, help="Use nearest neighbours, this many. By default k is tuned."
    ),
]


def train(
    data: Data,
    model: Annotated[Path, typer.Option("--output", "-o", help="Where to save the model.")],
    method: Method = None,
    neighbors: Neighbors = None,
    vectors: options.Vectors = None,
    weighting: options.Weighting = None,
    stop_words: options.StopWords = None,
    text_column: options.TextColumn = "text",
    label_column: options.LabelColumn = "label",
    label_separator: LabelSeparator = None,
    encoding: options.Encoding = None,
    jobs: options.Jobs = None,
) -> None:
    """Fit a classifier to labelled text, and save it."""
    from textemd.readers.datasets import Layout, find_split, read_dataset

    options.check_output(model, data)
    path, _ = find_split(data) or (data, None)
    dataset = read_dataset(path, Layout(text_column, label_column, encoding, label_separator))
    classifier = _classifier(method, neighbors, jobs, options.text_settings(vectors, weighting, stop_words))
    textemd.save(_fit(classifier, dataset), model)
    say(
        f"Saved {model}: {len(dataset.texts):,} documents, {len(classifier.classes_)} classes, "
        f"{_describe(classifier)}"
    )


def predict(
    model: Annotated[Path, typer.Argument(help="A model from `textemd train`.")],
    data: Annotated[
        Path,
        typer.Argument(help="A table, a folder of texts, or a .txt file with a text on each line."),
    ],
    text_column: options.TextColumn = "text",
    encoding: options.Encoding = None,
    jobs: options.Jobs = None,
    format: options.OutputFormat = output.Format.TABLE,
) -> None:
    """Label each row of DATA, in order."""
    from textemd.readers.datasets import Layout, read_dataset

    classifier = _load(model, jobs)
    dataset = read_dataset(data, Layout(text_column, encoding=encoding), labelled=False)
    with rows_named(dataset.name, dataset.places):
        probabilities = classifier.predict_proba(dataset.texts)
    labels = classifier.decide(probabilities).tolist()
    column, origins = ("file", dataset.places) if data.is_dir() else ("text", dataset.texts)
    rows = [
        {"label": label, "probability": probability, column: origin}
        for label, probability, origin in zip(
            labels, probabilities.max(axis=1).tolist(), origins, strict=True
        )
    ]
    output.write(format, rows)


def evaluate(
    data: Annotated[
        Path, typer.Argument(help="Training data, a folder with train and test, or a saved model.")
    ],
    test: Annotated[
        Path | None, typer.Argument(help="Test data. Without it, DATA is cross-validated.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(help="Draw the confusion matrix to this .png, .svg or .pdf.")
    ] = None,
    method: Method = None,
    neighbors: Neighbors = None,
    vectors: options.Vectors = None,
    weighting: options.Weighting = None,
    stop_words: options.StopWords = None,
    text_column: options.TextColumn = "text",
    label_column: options.LabelColumn = "label",
    label_separator: LabelSeparator = None,
    encoding: options.Encoding = None,
    jobs: options.Jobs = None,
    format: options.OutputFormat = output.Format.TABLE,
) -> None:
    """Measure a classifier on text that it was not fitted to."""
    from textemd.estimators.evaluation import check_labels, held_out_folds, score
    from textemd.readers.datasets import Layout, find_split, read_dataset
    from textemd.storage import is_saved

    pictures.check_picture(plot, data, test)
    layout = Layout(text_column, label_column, encoding, label_separator)
    if split := find_split(data):
        data, test = split[0], test or split[1]
    classifier = _classifier(method, neighbors, jobs, options.text_settings(vectors, weighting, stop_words))
    truth: list[Any] = []
    predicted: list[Any] = []

    def try_on(fitted: Any, dataset: "Dataset") -> None:
        truth.extend(dataset.labels)
        with rows_named(dataset.name, dataset.places):
            predicted.extend(fitted.predict(dataset.texts).tolist())

    if test:
        unseen = read_dataset(test, layout)
        if not is_saved(data):
            _fit(classifier, read_dataset(data, layout))
        elif any((method, neighbors, vectors, weighting, stop_words)):
            raise InputError(f"{data} is a fitted model, so options for fitting do not apply")
        else:
            classifier = _load(data, jobs)
        check_labels(classifier.classes_, unseen.labels, unseen.name)
        try_on(classifier, unseen)
        tested_on = "test documents"
    elif is_saved(data):
        raise InputError(f"{data} is a fitted model; name the test data after it")
    else:
        dataset = read_dataset(data, layout)
        folds = held_out_folds(dataset.texts, dataset.labels)
        for fitting, held_out in folds:
            try_on(_fit(classifier, dataset.take(fitting)), dataset.take(held_out))
        tested_on = (
            f"documents, by {len(folds)}-fold cross-validation" if len(folds) > 1 else "held-out documents"
        )

    scores = score(truth, predicted)
    if plot:
        pictures.draw_confusion(plot, [row["label"] for row in scores.classes], scores.confusion)
    totals = {"accuracy": scores.accuracy, "macro_f1": scores.macro_f1, "documents": len(truth)}
    summary = (
        f"Accuracy {scores.accuracy:.2%} (error {1 - scores.accuracy:.2%}), macro F1 {scores.macro_f1:.3f}\n"
        f"on {len(truth):,} {tested_on}; {_describe(classifier)}"
    )
    document = totals | {"vectors": classifier.vectors_.name, "classes": scores.classes}
    rows = [row | {"accuracy": scores.accuracy, "macro_f1": scores.macro_f1} for row in scores.classes]
    output.write(format, rows if format is output.Format.CSV else scores.classes, document, summary)


def _classifier(
    method: MethodChoice | None, neighbors: int | None, jobs: int | None, settings: dict[str, Any]
) -> Any:
    if neighbors and method is MethodChoice.KERNEL:
        raise typer.BadParameter("--neighbors goes with --method knn")
    if neighbors or method is MethodChoice.KNN:
        return textemd.EMDNeighborsClassifier(neighbors, n_jobs=jobs, **settings)
    return textemd.EMDKernelClassifier(n_jobs=jobs, **settings)


def _fit(classifier: Any, dataset: "Dataset") -> Any:
    if len(set(dataset.labels)) < 2:
        raise InputError(
            f"{dataset.name} has only the label {dataset.labels[0]!r}; a classifier needs two or more"
        )
    with rows_named(dataset.name, dataset.places):
        return classifier.fit(dataset.texts, dataset.labels)


def _load(path: Path, jobs: int | None) -> Any:
    model = textemd.load(path)
    if not hasattr(model, "predict"):
        raise InputError(f"{path} holds an {type(model).__name__}, which is not a classifier")
    return model.set_params(n_jobs=jobs)


def _describe(classifier: Any) -> str:
    method = f"k = {classifier.n_neighbors_}" if hasattr(classifier, "n_neighbors_") else "EMD kernel"
    return f"{method}, {classifier.vectors_.name}"
