"""Who is asked: the model and its judges, each with its URL, key and parameters."""

import base64
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from string import Template
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from pydantic import Field, JsonValue

from pytest_physics.config.options import DEFAULTS
from pytest_physics.config.prices import Prices, list_prices
from pytest_physics.config.yaml_files import Strict
from pytest_physics.core.errors import UsageError
from pytest_physics.core.records import record
from pytest_physics.core.redaction import credentials_in, is_credential, looks_like_key, masked, register
from pytest_physics.core.text import suggest
from pytest_physics.core.values import Json, fingerprint


class Api(NamedTuple):
    path: str
    url: str  # the provider's own
    url_env: str
    key_env: str


_OPENAI = "https://api.openai.com/v1", "OPENAI_BASE_URL", "OPENAI_API_KEY"
APIS = {  # each wire protocol, which is a module in models/protocols
    "chat": Api("/chat/completions", *_OPENAI),
    "responses": Api("/responses", *_OPENAI),
    "anthropic": Api("/messages", "https://api.anthropic.com/v1", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY"),
}
TOKEN_LIMITS = ("max_tokens", "max_completion_tokens", "max_output_tokens")
_SECRET_WORDS = ("key", "token", "secret", "sig", "code", "auth", "password")
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)


class ModelEntry(Strict):
    """An entry under `models:` in physics.yaml."""

    model: str | None = Field(default=None, description="Its name at the endpoint, where that differs.")
    api: str | None = None
    url: str | None = None
    key_env: str | None = None
    revision: str | None = None
    params: dict[str, JsonValue] = {}
    headers: dict[str, str] = {}
    prices: Prices | None = None
    vision: bool = True


@record
class TargetInfo:
    """What the reports say of a model or a judge."""

    name: str = ""
    model: str = ""
    """Its name at the endpoint."""
    api: str = DEFAULTS["api"]
    url: str
    route: str = ""
    """A hash of the URL's parameters and Azure deployment."""
    revision: str
    params: Json
    prices: Prices | None
    prices_from: str = ""
    """The provider whose list prices they are, in US dollars."""


@dataclass(frozen=True)
class Target:
    name: str
    model: str
    url: str = field(repr=False)
    key_env: str
    key_is_required: bool
    is_judge: bool
    revision: str
    params: Json
    headers: dict[str, str] = field(repr=False)
    own_prices: Prices | None
    vision: bool
    api: str

    @property
    def is_free(self) -> bool:
        return self.served_locally or self.replay_file is not None

    @property
    def prices(self) -> Prices | None:
        listed = None if self.own_prices or self.is_free else list_prices(self.model, self.url)
        return listed[0] if listed else self.own_prices

    @property
    def prices_from(self) -> str:
        """Whose list the prices are from; empty if they are the user's own, or unknown."""
        listed = None if self.own_prices or self.is_free else list_prices(self.model, self.url)
        return listed[1] if listed else ""

    @property
    def served_locally(self) -> bool:
        return self.model.startswith("hf:")

    @property
    def replay_file(self) -> str | None:
        return self.model.removeprefix("replay:") if self.model.startswith("replay:") else None

    @property
    def title(self) -> str:
        return f"judge {self.name}" if self.is_judge else self.name

    @property
    def public_url(self) -> str:
        """The URL that is shown and recorded: without anything that might be a credential."""
        return self._with_query(
            [pair for pair in self._query if not (_has_secret_word(pair[0]) or is_credential(*pair))]
        )

    @property
    def shaping_url(self) -> str:
        """The URL in the store's key: without what surely is a credential, since the rest may choose the model."""
        return self._with_query(self._shaping_query)

    @property
    def first_url(self) -> str:
        """The URL in the keys of release 0.1, which left out every parameter with a secret's word in its name."""
        return self._with_query([pair for pair in self._query if not _has_secret_word(pair[0])])

    @property
    def hidden_shaping_parameters(self) -> list[str]:
        """Those that release 0.1 left out, although they are no credentials."""
        return [name for name, _ in self._shaping_query if _has_secret_word(name)]

    def describe(self) -> TargetInfo:
        deployment = re.findall(r"/deployments/[^/?]+", self.public_url)
        return TargetInfo(
            name=self.name,
            model=self.model,
            api=self.api,
            url=self.public_url,
            route=fingerprint(deployment, self._shaping_query)[:16] if deployment or self._shaping_query else "",
            revision=self.revision,
            params=masked(self.params),
            prices=self.prices,
            prices_from=self.prices_from,
        )

    def flag(self, name: str) -> str:
        """The option that sets this target's `param`, `url` or `key-env`."""
        return f"--judge-{name}" if self.is_judge else "--param" if name == "param" else f"--api-{name}"

    def merged_params(self, defaults: Mapping[str, JsonValue]) -> Json:
        return {name: value for name, value in _overlay(defaults, self.params).items() if value is not None}

    @property
    def key(self) -> str:
        return os.environ.get(self.key_env, "").strip()

    def require_credentials(self) -> None:
        if self.key_is_required and not self.key:
            if not self.key_env:
                raise UsageError(f"{self.title} has no key: name its variable with {self.flag('key-env')}=VAR")
            other = f", or name a server with {self.flag('url')}=URL" if self.url == APIS[self.api].url else ""
            raise UsageError(f"{self.title} has no key: set {self.key_env}{other}")
        self.extra_headers()

    def extra_headers(self) -> dict[str, str]:
        """The user's own, and a login in the URL. The wire protocol says where the key goes."""
        headers = {"Authorization": f"Basic {login}"} if (login := self._login()) else {}
        try:
            headers |= {name: Template(value).substitute(os.environ) for name, value in self.headers.items()}
        except (KeyError, ValueError) as error:
            raise UsageError(f"a header of {self.title} names a variable that is not set: {error}") from None
        if odd := next((name for name in headers if not _HEADER_NAME.fullmatch(name)), None):
            raise UsageError(f"'{odd}' cannot be the name of a header; write it as in --header=X-Team=optics")
        headers = {name: value.strip() for name, value in headers.items()}
        if not all(text.isascii() and text.isprintable() for text in (self.key, *headers.values())):
            raise UsageError(f"the key or a header of {self.title} holds a character that HTTP cannot carry")
        return headers

    def register_secrets(self) -> None:
        """Every credential that this target is sent, in each form that a server may echo."""
        parts, params = urlsplit(self.url), credentials_in(self.params)
        sure = [self.key, unquote(parts.password or parts.username or ""), self._login(), *params]
        sure += [value for name, value in self._query if is_credential(name, value)]
        possible = [value for name, value in self._query if _has_secret_word(name) and looks_like_key(value)]
        for name, template in self.headers.items():
            value = re.sub(r"(?i)^(bearer|basic|token) +", "", Template(template).safe_substitute(os.environ).strip())
            variables = [os.environ.get(each, "").strip() for each in Template(template).get_identifiers()]
            if is_credential(name, value):
                sure += [value, *variables, *filter(looks_like_key, re.findall(r"=([^;,\s]+)", value))]
            possible += [value, *variables, *re.findall(r"=([^;,\s]+)", value)]
        register(sure, possible)

    @property
    def _query(self) -> list[tuple[str, str]]:
        return [] if self.served_locally or self.replay_file else parse_qsl(urlsplit(self.url).query)

    @property
    def _shaping_query(self) -> list[tuple[str, str]]:
        return sorted((pair for pair in self._query if not is_credential(*pair)), key=lambda pair: pair[0])

    def _with_query(self, query: list[tuple[str, str]]) -> str:
        if self.served_locally or self.replay_file:
            return ""
        parts = urlsplit(self.url)
        return parts._replace(netloc=parts.netloc.rpartition("@")[2], query=urlencode(query)).geturl()

    def _login(self) -> str:
        parts = urlsplit(self.url)
        login = unquote(f"{parts.username}:{parts.password or ''}")
        return base64.b64encode(login.encode()).decode() if parts.username else ""


def resolve_targets(
    model_name: str,
    judge_names: list[str],
    entries: Mapping[str, ModelEntry],
    typed: ModelEntry,
    for_judges: ModelEntry,
) -> tuple[Target, list[Target]]:
    """`typed` and `for_judges` hold what the command line says of the model and of the judges."""
    entry = entries.get(model_name, ModelEntry())
    api = _api(model_name, typed.api or entry.api)
    url = _base_url(typed.url or entry.url or _default_url(api))
    # A provider named in physics.yaml gets only the key that its entry names.
    takes_default_key = typed.url or url in (_default_url(api), APIS[api].url)
    key_env = typed.key_env or entry.key_env or (APIS[api].key_env if takes_default_key else "")
    model = _target(model_name, entry, typed, api, url, key_env, is_judge=False)

    if len(set(judge_names)) < len(judge_names):
        raise UsageError("--judge names one judge twice, which would only count its vote twice")
    judges = []
    for name in judge_names:
        if name.startswith("replay:"):
            raise UsageError(f"--judge={name}: a judge must be a model")
        entry = entries.get(name, ModelEntry())
        own_url = entry.url or for_judges.url
        at_the_models = not own_url or _base_url(own_url) == model.url
        own_api = _api(name, entry.api or (None if entry.url else for_judges.api) or (api if at_the_models else None))
        # A judge of another provider goes to that provider, unless the model's URL is a server that the user named.
        goes_elsewhere = not own_url and model.url == _default_url(api) and APIS[own_api].url != APIS[api].url
        url = _base_url(own_url or (_default_url(own_api) if goes_elsewhere else model.url))
        flags = for_judges.model_copy(update={"key_env": None}) if entry.url or entry.key_env else for_judges
        if url == model.url:
            flags = flags.model_copy(update={"headers": model.headers})
        own_key = APIS[own_api].key_env if goes_elsewhere else key_env if url == model.url else ""
        judges.append(_target(name, entry, flags, own_api, url, own_key, is_judge=True))
    return model, judges


def _api(name: str, api: str | None) -> str:
    if api is not None and api not in APIS:
        raise UsageError(f"physics.yaml: 'models.{name}.api': no such choice as '{api}'; {suggest(api, APIS)}")
    return api or str(DEFAULTS["api"])


def _default_url(api: str) -> str:
    url = _base_url(os.environ.get(APIS[api].url_env) or APIS[api].url)
    return url + "/v1" if api == "anthropic" and not url.endswith("/v1") else url  # as Anthropic's SDK reads it


def _target(
    name: str, entry: ModelEntry, flags: ModelEntry, api: str, url: str, key_env: str, *, is_judge: bool
) -> Target:
    model, named_key = entry.model or name, flags.key_env or entry.key_env
    is_remote = not model.startswith(("hf:", "replay:"))
    if named_key and (
        not named_key.isidentifier()
        or (len(named_key) > 30 and not named_key.isupper() and named_key not in os.environ)
    ):
        raise UsageError(f"the key of {name} must be given as the name of an environment variable, not as the key")
    params = _overlay(entry.params, flags.params)
    if reserved := {"model", "messages", "n", *(["input"] if api == "responses" else [])} & params.keys():
        raise UsageError(f"'{min(reserved)}' cannot be set as a parameter; use --model, the prompt or --repeats")
    return Target(
        name=name,
        model=model,
        url=url,
        key_env=(named_key or key_env) if is_remote else "",
        key_is_required=is_remote and (bool(named_key) or url == APIS[api].url),
        is_judge=is_judge,
        revision=flags.revision or entry.revision or "",
        params=params,
        headers=flags.headers | entry.headers if is_judge else entry.headers | flags.headers,
        own_prices=entry.prices,
        vision=entry.vision,
        api=api,
    )


def _overlay(under: Mapping[str, JsonValue], over: Mapping[str, JsonValue]) -> Json:
    """The spellings of the token limit are one setting, so each replaces all."""
    if any(over.get(name) is not None for name in TOKEN_LIMITS) or "max_output_tokens" in over:
        under = {name: value for name, value in under.items() if name not in TOKEN_LIMITS}
    return {**under, **over}


def _base_url(text: str) -> str:
    try:
        parts = urlsplit(text.strip())
        is_valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid:
        sources = "--api-url, --judge-url, OPENAI_BASE_URL or physics.yaml"
        raise UsageError(f"a URL in {sources} must start with http:// or https://, as in http://localhost:8000/v1")
    path = re.sub(f"({'|'.join(api.path for api in APIS.values())})$", "", parts.path.rstrip("/"))
    return parts._replace(path=path).geturl()


def _has_secret_word(parameter: str) -> bool:
    return any(word in parameter.lower() for word in _SECRET_WORDS)
