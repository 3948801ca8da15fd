"""Word vectors from a corpus alone: words are close if they occur in the same documents."""

from collections.abc import Sequence

from textemd.errors import InputError
from textemd.text.documents import Document, as_words
from textemd.vectors.table import WordVectors, first_rows


def learn(documents: Sequence[Document], dimensions: int = 200) -> WordVectors:
    """Each word's column of the TF-IDF matrix, shortened by truncated SVD.

    At unit length, two words are about sqrt(2 - 2 cos) apart, where the cosine measures how much
    they co-occur. A word in only one document says nothing of that, and gets no vector.
    """
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.utils.extmath import randomized_svd

    tfidf = TfidfVectorizer(analyzer=as_words, sublinear_tf=True, min_df=2)
    try:
        occurrences = tfidf.fit_transform(documents).T
    except ValueError:
        raise InputError("co-occurrence vectors need words that occur in two or more documents") from None
    words, strengths, _ = randomized_svd(occurrences, min(dimensions, *occurrences.shape), random_state=0)
    rows = first_rows(tfidf.get_feature_names_out().tolist())
    return WordVectors.sharing(rows, words * strengths, "co-occurrence vectors")
