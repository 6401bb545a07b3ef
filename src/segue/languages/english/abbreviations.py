"""English abbreviations: those that need no explaining, and the ways to explain the others."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from segue.languages.english.lexicon import works_using
from segue.languages.english.stems import STOP_WORDS
from segue.languages.language import words

ABBREVIATION = re.compile(
    r"(?<![\w./#@$:=+\[<-])(?P<short>[A-Z](?:[a-z&]?[A-Z]){1,5}(?:-[A-Z]{2,3})?)s?(?![\w/=>\]+$]|"
    r"[.-]\w*\d|\.\w|-[A-Z])"
)
_WELL_KNOWN = words(
    # Everyday life, school and work
    "OK TV DVD CD PC AM PM AD BC BCE CE ID PIN ATM DIY FAQ FYI ASAP RSVP ETA EOD EOW COB TBD TBC "
    "TBA PS PPS NB RE CC BCC FW FWD AKA IMO IMHO LOL OMG BTW TLDR TL DR DM PM AMA VIP DJ MC BBQ "
    "SUV RV EV AC DC UV LED LCD OLED PVC MDF GPS SMS MMS SIM FM VHF HD UHD HDR HDMI USB QR CCTV "
    "HVAC MPG MPH RPM BTU PSI SPF SOS PH RSPCA PETA SAS FOSS PMID PMCID MLP CEO CFO CTO COO CIO "
    "CMO CISO VP SVP EVP HR PR IT QA HQ CV PTO OOO WFH KPI OKR ROI CRM ERP SEO NDA RFP SOP SLA MVP "
    "VAT GST GDP CPI APR APY IPO ETF IRA ISA LLC PLC LTD INC FY YTD EBITDA AGM PO FTE USD EUR GBP "
    "JPY CAD AUD CHF INR GPA SAT ACT GCSE GRE MBA BA BS MA MS BSc MSc PhD MD STEM PE PTA TA ESL IQ "
    "ISBN ISSN DOI APA MLA HOA DMV MOT PPE IOU UFO POV RIP Q&A R&D M&A P&L B&B A&E R&B T&C LGBT "
    "LGBTQ NGO MP PI "
    # Places, bodies and time zones
    "US USA UK EU UN UAE USSR NYC LA SF NATO NASA FBI CIA NSA IRS FDA CDC EPA FAA FCC FTC SEC NIH "
    "NSF NHS BBC CNN ABC NBC CBS PBS NPR HBO WHO IMF WTO OECD OPEC UNESCO UNICEF IPCC NOAA USDA "
    "OSHA FEMA HMRC RAF MIT UCLA NYU IBM HP AMD BMW IKEA UPS DHL USPS YMCA NBA NFL NHL MLB FIFA "
    "UEFA NCAA WWI WWII UTC GMT BST CET CEST EST EDT CST CDT MST MDT PST PDT ET PT CT IST JST EMEA "
    "APAC GDPR HIPAA ISO IEEE ACM ANSI IETF NIST AL AK AZ AR CA CO FL GA IL KS KY MI MN MO MT NC "
    "ND NE NH NJ NM NV NY OH PA RI SC SD TN TX UT VA VT WA WI WV WY NW SW SE "
    # Health and science
    "DNA RNA mRNA ATP PCR HIV AIDS COVID SARS MRI CT ECG EKG EEG ICU ER GP IV CPR BMI ADHD PTSD "
    "OCD IVF REM CO NO SD SE CI IQR ANOVA OLS RCT IRB SPSS RMSE MAE MSE AUC ROC PCA SVM CNN RNN "
    "LSTM GAN AI ML NLP LLM GPT BERT BLEU ROUGE VR AR "
    # Computing
    "API ABI CLI GUI UI UX IDE SDK OS CPU GPU TPU RAM ROM SSD HDD NAS BIOS VM IO KB MB GB TB PB "
    "URL URI UUID GUID HTTP HTTPS FTP SFTP SSH SSL TLS TCP UDP IP DNS DHCP NAT VPN LAN WAN CDN "
    "SMTP IMAP ISP MAC RPC REST SOAP CRUD CORS CSRF XSS JWT SSO MFA LDAP SAML RBAC IAM ACL AES RSA "
    "SHA GPG PGP HTML CSS XML JSON YAML TOML CSV TSV PDF PNG JPG JPEG GIF SVG TIFF ZIP DOCX XLSX "
    "RSS ASCII UTF BOM EOF LF CR CRLF RGB DPI SQL NoSQL DB ORM ETL JS TS PHP JVM JDK GCC LLVM GNU "
    "GPL BSD POSIX UNIX ARM WASM DOM AST REPL AWS GCP VPC SaaS PaaS IaaS IoT CI SRE RFC README "
    "TODO FIXME WIP LGTM TTL FIFO LIFO LRU PID NPM PyPI OCR CMS CAD MIME WSL LTS NaN KiB MiB GiB "
    "TiB MHz GHz CUDA"
)
PROGRAMMERS_KNOW = words(
    "FFI GIL RAII JIT AOT GC MRO PEP BDFL DSL IPC SIMD MSVC ELF DLL LSP OOP TDD DRY VCS CVS SVN "
    "SCM GDB LLDB CIDR LVM NFS TTY PTY BNF EBNF PEG ABC CSP WSGI ASGI CGI NUL NULL UCS NFC NFD "
    "NFKC CJK OSX BLAS MPI RHEL RPM APT MSI EXE JAR SCSS JSX MVC SPA PWA CRD OCI CVE DoS DDoS OOM "
    "QPS RPS IR DAG BFS DFS MD HMAC RNG PRNG UID GID FQDN MTU NIC ICMP NTP RAID ACID TOC WYSIWYG "
    "GTK MIPS RISC"
)
"""These pass in a text that holds code."""
_ROMAN = re.compile(r"M{0,3}(?:C[MD]|D?C{0,3})(?:X[CL]|L?X{0,3})(?:I[XV]|V?I{0,3})")
_SLACK = 14  # characters between an abbreviation and its long form
_WIDELY = 12  # works
_AFTER = re.compile(
    r'"?,? (?:\(|— ?|– |- |or |(?:which )?(?:stands|is short) for |short for |means )|: |—| = | \| '
)
_DESCRIBED = re.compile(
    r'"?(?:,| is| are| was|:) (?:an?|the|our|which is|its|your)\b|"? \([A-Za-z-]+ [A-Za-z]+'
)
_NAMED = re.compile(
    r"(?i)(?:\b(?:called|named|known as|termed|dubbed|call (?:it|this|them|these)|refer to \w+ as|"
    r"propose|present|introduce|hereafter|abbreviated(?: as| to)?)(?: an?| the)?|"
    r'[a-z], or(?: an?| the)?) "?$|[a-z]"? \("?$'
)
_WORD = re.compile(r"[^\W\d_]+")
AS_A_THING = re.compile(r"(?i)\b(?:an?|the|our|your|my|its|their|his|her|each|this)(?: [a-z]+)? $")
NAMES_A_KIND = re.compile(
    r"(?i) (?:corporation|company|group|bank|data ?(?:set|base)s?|corpus|algorithm|benchmark|"
    r"library)\b"
)
AS_A_NAME = re.compile(
    r"(?i)(?:\b(?:such as|like|including|using|used?|at|by|from|nor)|\d|[\"']) ?$"
)
_MINOR = words("of the and for in on to a an at by with per or")

COINED = re.compile(
    r"(?:\b(?:we|I|We) (?:will )?(?:call|term) (?:this|these|it|them|such [a-z]+|this [a-z]+|"
    r"these [a-z]+)|"
    r"\b(?:which|what) (?:we|I) call|\brefer to (?:this|these|it|them)(?: [a-z]+)? as)"
    r' (?:an? |the )?"?(?P<term>[A-Za-z-]+(?: [A-Za-z-]+){0,2}?)(?="|[.,;:)]| and | because )'
)
"""Gives a word of the writer's own its meaning."""


class Definition(NamedTuple):
    long_form: str
    """Empty if the abbreviation is described, and not spelled out."""


def is_well_known(short: str) -> bool:
    """Or no abbreviation at all, but a numeral or a word in capitals."""
    is_word = len(short) > 3 and works_using(short.lower()) >= _WIDELY
    is_short_word = short.lower() in STOP_WORDS or works_using(short.lower()) >= 5 * _WIDELY
    is_name = works_using(short.capitalize()) >= _WIDELY and len(short) > 3
    is_known = short in _WELL_KNOWN or (works_using(short) >= _WIDELY and len(short) > 2)
    is_other = _ROMAN.fullmatch(short) or re.search(r"(.)\1\1", short)
    return is_known or is_word or is_short_word or is_name or bool(is_other)


def definition_at(text: str, found: re.Match[str]) -> Definition | None:
    """As in "return code (RC)", "RC, short for return code" and "RC, the code on the label"."""
    short, (start, end) = found["short"], found.span()
    before = text[max(start - 120, 0) : start]
    spelled = next((s for s in spellings(short, before) if len(before) - s[1] < _SLACK), None)
    if spelled and re.search(r'(?:\(|, or |, |— ?)(?:the |an? )?"?$', before):
        return Definition(before[slice(*spelled)])
    if after := _AFTER.match(text, end):
        rest = text[after.end() : after.end() + 120]
        if spelled := next((s for s in spellings(short, rest) if s[0] < _SLACK), None):
            return Definition(rest[slice(*spelled)])
    is_apposition = re.search(r"[a-z], the $", before) and text[end : end + 1] in ".,"
    is_described = is_apposition or _NAMED.search(before) or _DESCRIBED.match(text, end)
    return Definition("") if is_described or (after and not start) else None


def spellings(short: str, text: str) -> Iterator[tuple[int, int]]:
    """Runs of words whose initials give the abbreviation. Small words may be passed over."""
    letters = [letter.lower() for letter in short if letter.isupper()]
    found = list(_WORD.finditer(text))
    for first, word in enumerate(found):
        if word[0][0].lower() != letters[0] or word[0].lower() in STOP_WORDS:
            continue
        at, end = 0, word.start()
        for own in found[first : first + 2 * len(letters)]:
            is_minor = own[0].lower() in _MINOR
            if text[end : own.start()].strip(" -&/") or own[0] == short:
                break
            if own[0][0].lower() == letters[at] and (is_minor or own[0].lower() not in STOP_WORDS):
                at += 1
            elif not is_minor:
                break
            end = own.end()
            if at == len(letters):
                if not is_minor:
                    yield word.start(), end
                break
