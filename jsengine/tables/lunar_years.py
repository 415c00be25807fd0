"""The months of the calendars that follow the observed moon, in the years for which an authority has published them.

A word is a year, and a letter a month: `s` has 29 days and `l` has 30. A capital is a leap month.

The dates are those of the Purple Mountain Observatory, the Korea Astronomy and Space Science Institute, and King
Abdulaziz City for Science and Technology, as ICU4X reports them (copyright Unicode, Inc.,
https://www.unicode.org/license.txt).
"""

from datetime import date
from typing import NamedTuple


class LunarYears(NamedTuple):
    first_year: int
    first_day: date
    months: str


CHINESE = LunarYears(
    1900,
    date(1900, 1, 31),
    """
    slsslsllSllsl slsslslsllls lslsslslslll slslsSlssllsl llslsslsslls llsllsslslsl sllsLslslslsl slslsllslsls
    lssllslsllsl slSslslslllsl slsslslsllls lslsslSsllsll lslsslssllsl llslsslsslsl llslsLslsslsl lsllslslslss
    llslsllslsls lsSlsllsllsls lsslslsllsll slsslssLlslll slsslsslslll lslsslsslsll lsllsSlsslsll sllslslsslsl
    sllsllslslss lslsLlsllslsl sslslsllslls lsslslslslll slSslsslsllll slsslsslslll sllsslSslslls llslslsslsls
    lllslslsslsl sllslLslslssl slsllslsllsl sslslsllslls lssLssllsllls lsslsslsllls llsslssLsllsl llsslsslslsl
    llslslsslsls llsllsLsslsls lsllslslslsl slslsllslsls lslsLslsllsll sslsslslllsl lsslsslsllsl llSslsslslsll
    lslslsslslsl lsllslsSlslsl sllsllsslsls lsllslslslsl slslsLsllslsl slssllsllsls lslsslsllsll slsLsslslslll
    slslsslslsll lslslsslSlsls lllslsslslsl sllslslslsls lslsllSlslsls lslslsllslsl slsslsllslls lslsSlslsllls
    lslsslslslll slslsslsslls lllSlsslsslls llsllsslslsl slsllslSlslsl slslsllslsls lsslsllsllsl slsslSlslllsl
    slsslslsllsl lslsslssllsl llslSslssllsl llslsslsslsl llslslslSslsl lsllslslslss lsllsllslsls lsslslLsllsls
    lsslslsllsll slsslssllsll lslsSlsslslll lslsslsslsll lsllsslsslSll sllslslsslsl sllsllslslss lslsllSllslss
    lslslsllslls lsslslslslll slsslSslsllll slsslsslslll sllsslsslsll sllSlslsslsls lllslslsslsl sllslsllSslsl
    slsllslsllss lslslsllslls lsslsSllsllsl lsslsslsllls llsslsslslls llslSlsslslsl llslslsslsls llsllslsslsl
    slSllslslslsl slslsllslsls lslslslSllsll sslsslslllsl lsslsslsllsl llsslSslslsll lslslsslslsl lsllslsslsls
    lsllSlslslsls lslsllslslsl slslslsllSlsl slsslslllsls lslsslsllsll slslssLslslll slslsslslsll lslslsslssll
    slllSlsslslsl sllslslslsls lslsllslslsl slSsllsllslsl slsslsllslls lslsslSlsllls lslsslssllls llslsslsslls
    lllslSslsslls llslslslssll slsllslslsls sllSlsllslsls lsslsllsllsl slsslslslllSl slsslslsllsl lslsslssllsl
    llslssLsslsll llslsslsslsl llslslslssls llsllSlslslss lsllslsllsls slslsllsllsl slSslslsllsll slsslssllsll
    lslsslsSlslll lslsslsslsll lslslslsslsl lsllsLslsslsl sllsllslssls lslsllsllsls slsLslsllslls lsslssllslll
    slsslsslSllll slsslsslslll sllsslsslsll sllslsLsslsls lllslslsslsl sllslslslsls lslsLsllsllss lslslslsllls
    lsslsslsllls llsSlsslsllls llsslsslslls llslslsSlslsl llslslsslsls llsllslsslsl slsllSlslslsl slslsllslsls
    lslssllsllsl slslSslslllsl slslsslsllsl lslslsslSlsll lslslsslslsl lsllslsslsls lsllslSlslsls lslsllslslsl
    slslslsllsls lslsSlslllsls lslsslsllsll slslsslslsll lslSlsslsslll sllslsslssll slllsslSlssll sllslslslsls
    lslsllslslsl slsslLsllslsl slsslsllslls lslsslslslll slslSslssllls llslssslslls lllslsslSslls llslslslssls
    llsllslslsls sllslsLlslsls slslsllsllsl slsslslsllls lslsSlsslllsl lslssslsllsl llslssslslsl llSllsslsslsl
    llslslslssls
    """,
)
DANGI = LunarYears(
    1900,
    date(1900, 1, 31),
    """
    slsslsllSllsl slsslslsllls lslsslslslll slslsSlssllsl llslsslsslls llsllsslslsl sllsLslslslsl slslsllslsls
    lssllslsllsl slSslslslllsl slsslslsllls lslsslSsllsll lslsslssllsl llslsslsslsl llsllSslslssl lsllslslslsl
    slslsllslsls lsSlsllsllsls lsslslslllsl slsslslSllsll slsslssllsll lslsslsslsll lsllsSlsslsll sllslslslssl
    lslsllslslss lsllSlsllslsl sslslsllslls lsslslsllsll slSslssllslll slsslsslslll sllsslSslslls lllsslsslsls
    lllslslsslsl sllslLslslssl slsllsllslsl sslslsllslls lssLslslsllls lsslsslsllls llsslssLsllsl llsslsslslsl
    llslslsslsls llsllsLsslsls lsllsllslssl slslsllsllsl sslsLslsllsll sslsslslllsl lsslsslsllsl llSslsslslsll
    lslslsslslsl llslslsSlslsl lsllslsslsls lsllslslslsl slslsLlslslsl slssllsllsll sslsslsllsll lssLsslslslll
    slslsslslsll lslslsslSlsll sllslsslslsl sllslslslsls lslsllSlslsls lslslsllslsl slsslsllslls lslsSlslsllls
    lslsslslslll slslsslsslll sllSlsslsslls llsllsslslsl sllslslSlslsl slslsllslsls lssllslsllsl slsslSlslllsl
    slsslslsllls lslsslssllls llslSslssllsl llslsslsslsl llslslslSlssl lsllslslslss llslsllslsls lsslslLsllsls
    lsslslsllsll slsslssllsll lslsSlssllsll lslsslsslsll lsllsslsslSll sllslslsslsl sllsllslslss lsllslSllslsl
    sslslsllslls lsslslsllsll slsslSsllslll slsslsslslll sllsslsslsll sllSlslsslsls lllslslsslsl sllsllslSlssl
    slsllslsllsl sslslsllslls lsslsSllsllls lsslsslsllls llsslsslslls lllsSlsslslsl llslslsslsls llsllslsslsl
    slSllslslslsl slslsllsllss lslslslSllsll sslsslslllsl lsslsslsllsl llsslSslslsll lslslsslslsl lsllslsslsls
    lslLlslsslsls lsllslslslsl slslslsllSlsl slsslslllsls lslsslsllsll slslsSlslslll slslsslslsll lslslsslslsl
    lsllSlsslslsl sllslslslsls lslsllslslsl slSlslsllslsl slsslsllslls lslsslSlsllls lslsslslslll slslsslsslll
    sllslSslsslls llsllsslssll slsllslslsls lslSlsllslsls lsslsllsllsl slsslslslllSl slsslslsllls lslsslssllsl
    llslssLssllsl llslsslsslsl llslslslssls llsllSlslslss lsllsllslsls lsslsllsllsl slSslslsllsll slsslssllsll
    lslsslsSlslll lslsslsslsll lsllsslsslsl lsllsLslsslsl sllsllslslss lslsllsllsls lssLslsllslls lsslslslslll
    slsslsslLslll slsslsslslll sllsslsslsll sllslsLsslsls lllslslsslsl sllslsllssls lslsLlslsllss lslslsllslls
    lsslssllslll slsSlsslsllls llsslsslslls llslslsSlslsl llslslsslsls llsllslsslsl slsllSlslslsl slslsllslsls
    lslslslsllsl lsslSslslllsl lsslsslsllsl llsslsslSlsll lslslsslslsl lsllslsslsls lsllslSlslsls lslsllslslsl
    slslslsllsls lslsSlslllsls lslsslsllsll slslsslslsll lslSlsslslsll lslslsslssll slllslsSlslsl sllslslslsls
    lslsllslslsl slsslLsllslsl slsslsllslls lslsslslslll slslSslssllll slslsslsslls lllslsslSslls llslslslssll
    slsllslslsls lslslsLlslsls lsslsllsllsl slsslslsllls lslsSlslsllsl lslsslssllsl llslsslsslls lllSlsslsslsl
    llslslslssls
    """,
)
UMM_AL_QURA = LunarYears(
    1300,
    date(1882, 11, 12),
    """
    lslslslslsls llslslslslss lllsllsslssl sllsllslslss sllslllslsls ssllsllsllss lslslslsllsl slslslslslsl
    sllslslslssl sllllsslssls lslllslslssl slslllslslss lslsllsllsls slslslslllss llslsslsllsl sllslsslslsl
    slllslsslsls lsllslslslss lsllsllslsls slsllslsllsl slsslslsllls lslsslssllll slslssslslll sllslssslsll
    sllslslsslsl lslsllslslsl sslsllslslls lsslslsllsll slsslsslllsl lslsslssllsl llslsslsslls llsllsslslsl
    slsllslsllss lssllsllslls sslslslllsls lslsslsllsll slslsslslsll lslslsslslsl sllsllsslsls lslslllslssl
    sslsllllslss lsslslllslls sslslsllslls lsslslslslls lslsllsslsls lslllslsslss lsllllslssls slslllsllssl
    sslsllslllss lsslsllsllsl slslslssllsl lslslslsslsl lsllslslssls lslllslsslsl slsllsllslss lssllsllslls
    slslslslslll sslslsslslll slslslsslsll sllslslsssll slllslslssls lsllsllsslsl slslsllslsls lslslslslsll
    slslsslslsll llsslsslslsl llslslsslsls llsllslsslsl slslllsslsls lslsllslslls lsslslslslll slsslslslsll
    lsslslsslsll lslslslsslsl lsllslslssls lsllsllslsls slslslllslsl sslsslllslls lssslsllslll slssslsllsll
    slslslslslsl slsllslslssl slsllsllslss lsslllsllsls slssllslllsl sslssllsllls lsslssllslls lslslslslsls
    llslslslslss llsllsllssls slslllslslsl sslsllsllsls lsslslsllsll slsslslslsll lslsslslslsl lsllslsslssl
    lsllsllsslss lsllslllsssl slsllsllslss lslslsllslsl lslsslslslsl llslsslsslsl lllslsslssls lllsllsslssl
    sllsllslslss lslslllslssl lsslsllslsll slsslslslsll lslslsslssll llslslsslssl llsllslsslss llsllsllssls
    lslslslllssl slsslslllsls lslsslsllsll slslsslslsll lslslsslslsl lsllsslslsls lsllslslslsl slslslslllss
    slsslsllllsl sslsssllllsl lsslssslllsl lslslsslslsl lsllslsslsls lsllslsllsls slslsllsllsl sslslsllslls
    lsslsslllsll slsslssllsll sllsslslslsl sllslslslssl slllslslslss lsllsllslsls slslsllsllss lslslslsllsl
    slslslslslsl lsllsslslssl lslllsslssls lslllslslssl slslllslslss lslsllsllsls slslslsllsls lslslslslsll
    slsllsslslsl slllslsslssl slllsllsslss lslllslslsls slsllsllslsl sslslsllslls lslsslslslls lllsslssllsl
    lsllsslsslsl lsllslslssls lsllsllslsls slsllslsllsl sslslslsllls lsslsslsllll slsslsslslll sllsslsslsll
    sllslslsslsl sllslslsllss lslsllslslls slslslslllsl slsslsslllsl lslsslssllsl llslssslslls llsllsslslsl
    slsllslslsls slsllsllslsl sslsllsllsls lsslslsllsll slsslslsllsl slsllsslslsl sllsllsslsls sllslllsslss
    lslslllslsls slssllllslsl sslslsllslls lsslslslslls lslslslslsls lsllslslslss lsllllslssls slslllsllssl
    sslslllslsls lsslsllsllsl slsslslsllsl lslslsslslsl lsllslsslsls lslllslsslsl slsllsllssls lssllsllslsl
    slssllslslls lslslsslslll slslslssslll sllslsslssll slllslsslssl lsllslslslsl slslsllslsls lslssllslsll
    slslsslslsll lslslssslsll llslslssslls llsllslsssll slslllsslsls lslsllslslls slssllsllsll sslssllslsll
    lsslslsslsll lslslslsslsl lsllslslssls lsllsllslssl slslslllslsl ssslslllslls lssslsllslll sslsslsllsll
    slslsslslsll slslsllsslsl slsllsllslss lsslllsllsls slsslllsllsl ssslsllsllsl lssslsllslls lslslslsslls
    llslslslssls llsllslslssl slslllslslss lslsllsllsls lsslslsllsll slsslslslsll sllsslslssll slllsslslssl
    slllsllsssls lslllslslssl slsllsllssls lslslsllslsl slslslslslsl lsllsslsslsl llsllsslssls lllsllsslssl
    sllsllslssls lslslllslssl slslsllslsll slsslslslsll lslsslslslsl llslsslslssl llslslslslss llsllslslsls
    lssllsllslsl slsslslllsls lslssslllsll slsslssllsll lslsslssllsl lslslslslsls lslsllslslsl sslsllsllsls
    lsslslslllsl slssslslllls lslssslsllls llsslssllsls llslslslslsl sllslsllssls sllslslllssl slsslslllsls
    lslsslslllsl slslsslsllsl lslslsslslsl lsllslslssls lslllslslsss lslllsllslss slsllslllssl sslsllsllsls
    lsslslsllsls lsllslsslsls llsllslsslss lllsllslsssl sllslllslsss lsllsllslsls slslsllsllsl slslssllslsl
    sllslsslslsl llslslsslsls llsllslslsss llslllslslss sllsllsllsls slslslsllsll sslslsslllsl sllssslslsll
    lsllssslslsl lsllslsslsls lslllsslslsl slsllslslsls lslslslsllls lsslsslsllls llsslsssllll slslsslsslll
    sllslsslslsl sllslslslsls lslsllslslls slslslslllsl sslslsslllsl
    """,
)
