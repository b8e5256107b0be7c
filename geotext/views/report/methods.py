"""A paragraph on the methods behind a report, with its references, to paste into a paper."""

from geotext.names.thresholds import MIN_MAP_SCORE
from geotext.service.report import ReportContents
from geotext.spatial.anonymity import MIN_AUTHORS_SHOWN
from geotext.views import wording

# By how the paragraph cites each.
_REFERENCES = {
    "Abbasi and Alesheikh (2023)": "Abbasi and Alesheikh (2023). Get spatial from non-spatial information: inferring "
    "spatial information from textual descriptions by conceptual spaces. Mathematics 11(24).",
    "Benjamini and Hochberg, 1995": "Benjamini and Hochberg (1995). Controlling the false discovery rate: a practical "
    "and powerful approach to multiple testing. Journal of the Royal Statistical Society B 57(1), 289–300.",
    "Han et al. (2016)": "Han, Jimeno Yepes, MacKinlay and Chi (2016). Temporal modelling of geospatial words in "
    "Twitter. Proceedings of the Australasian Language Technology Association Workshop.",
    "McKenzie et al. (2018)": "McKenzie, Liu, Hu and Lee (2018). Identifying urban neighborhood names through "
    "user-contributed online property listings. ISPRS International Journal of Geo-Information 7(10), 388.",
    "Monroe et al., 2008": "Monroe, Colaresi and Quinn (2008). Fightin' words: lexical feature selection and "
    "evaluation for identifying the content of political conflict. Political Analysis 16(4), 372–403.",
    "Ripley, 1977": "Ripley (1977). Modelling spatial patterns. Journal of the Royal Statistical Society B 39(2), "
    "172–212.",
    "Schulz et al. (2017)": "Schulz, Guckelsberger and Janssen (2017). Semantic abstraction for generalization of "
    "tweet classification: an evaluation of incident-related tweets. Semantic Web, doi:10.3233/SW-150188.",
}


def paragraph(contents: ReportContents) -> str:
    """Return the methods of those results that the report holds."""
    record = contents.record
    dates = f", dated {' to '.join(record.dates)}," if record.dates else ""
    decisions = sum(record.decisions.values())
    sentences = [
        f"We analysed {wording.corpus_size(contents.summary)}{dates} with geotext {record.version}.",
        record.filter,
        "Each author was counted once, however much they wrote.",
        contents.city_map
        and "Following the approach of McKenzie et al. (2018), neighbourhood names were sought among the texts' "
        "phrases. Gradient-boosted trees, trained on published lists of names, scored each phrase by how it is written "
        f"and how its authors cluster, and those that scored {MIN_MAP_SCORE} or more were mapped. A name's footprint "
        "was estimated from the kernel density of the authors who say that they are in it.",
        contents.city_map
        and (
            f"Reviewers' {wording.count(decisions, 'decision')} then amended the names."
            if decisions
            else "The names were not checked by a person."
        ),
        (contents.names or contents.terms) and "Clustering was described by the L function (Ripley, 1977).",
        contents.places
        and "The words that set an area apart were ranked by log-odds with an informative prior (Monroe et al., 2008), "
        "at a false-discovery rate of 5% (Benjamini and Hochberg, 1995).",
        contents.time
        and "Sinusoids were fitted to the distance between each word's authors through time, after Han et al. (2016), "
        "and patterns were tested against shuffled dates.",
        contents.locating
        and "Texts of held-out authors were located by ridge regression and naive Bayes over candidate sites, and by "
        "the methods of Abbasi and Alesheikh (2023).",
        contents.classes
        and "Texts were classified by linear support-vector machines on their words and on the words' kinds, an "
        "abstraction after Schulz et al. (2017).",
        f"Results that rest on fewer than {MIN_AUTHORS_SHOWN} authors were withheld.",
    ]
    return " ".join(sentence for sentence in sentences if isinstance(sentence, str) and sentence)


def references(methods: str) -> list[str]:
    """Return the works that a paragraph cites."""
    return [reference for citation, reference in _REFERENCES.items() if citation in methods]
