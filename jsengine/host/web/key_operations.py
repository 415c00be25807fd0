"""Asymmetric keys, from `cryptography`: reading and writing them, signing, encrypting and agreeing on secrets.

A script holds a key as its *description*, which has the key's DER encoding (SPKI or PKCS #8), so a snapshot can hold it
too. Whatever comes from a script is checked again as it is loaded.
"""

from __future__ import annotations

import base64
import re
from functools import lru_cache, partial
from typing import Any

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed448, ed25519, padding, rsa, utils, x448, x25519
from cryptography.hazmat.primitives.serialization import Encoding, PrivateFormat, PublicFormat

from jsengine.api.errors import script_error
from jsengine.host.slow_work import run_aside

# The limits keep each operation short, and the generation of a key to seconds.
LONGEST_ENCODING = 1 << 16
MOST_MODULUS_BITS = 8192
MOST_GENERATED_BITS = 4096
MOST_PASSPHRASE_ROUNDS = 1 << 21
# OpenSSL's numbers for kinds of padding and lengths of salt.
PKCS1_PADDING, OAEP_PADDING, PSS_PADDING = 1, 4, 6
SALT_AS_DIGEST, SALT_AUTOMATIC = -1, -2

# The private and the public class, by Node's name for each kind of key.
KINDS: dict[str, tuple[Any, Any]] = {
    "rsa": (rsa.RSAPrivateKey, rsa.RSAPublicKey),
    "ec": (ec.EllipticCurvePrivateKey, ec.EllipticCurvePublicKey),
    "ed25519": (ed25519.Ed25519PrivateKey, ed25519.Ed25519PublicKey),
    "ed448": (ed448.Ed448PrivateKey, ed448.Ed448PublicKey),
    "x25519": (x25519.X25519PrivateKey, x25519.X25519PublicKey),
    "x448": (x448.X448PrivateKey, x448.X448PublicKey),
}
CURVES: dict[str, ec.EllipticCurve] = {
    "prime192v1": ec.SECP192R1(),
    "secp224r1": ec.SECP224R1(),
    "prime256v1": ec.SECP256R1(),
    "secp384r1": ec.SECP384R1(),
    "secp521r1": ec.SECP521R1(),
    "secp256k1": ec.SECP256K1(),
    "brainpoolP256r1": ec.BrainpoolP256R1(),
    "brainpoolP384r1": ec.BrainpoolP384R1(),
    "brainpoolP512r1": ec.BrainpoolP512R1(),
}
CURVE_NAMES = {curve.name: name for name, curve in CURVES.items()}
JWK_CURVES = {"P-256": "prime256v1", "P-384": "secp384r1", "P-521": "secp521r1", "secp256k1": "secp256k1"}
RSA_MEMBERS = {"d": "d", "p": "p", "q": "q", "dp": "dmp1", "dq": "dmq1", "qi": "iqmp"}
PRIVATE_FORMATS = {"pkcs8": PrivateFormat.PKCS8, "raw": PrivateFormat.Raw}
PUBLIC_FORMATS = {"spki": PublicFormat.SubjectPublicKeyInfo, "pkcs1": PublicFormat.PKCS1, "raw": PublicFormat.Raw}
POINT_FORMATS = {"raw": PublicFormat.UncompressedPoint, "compressed": PublicFormat.CompressedPoint}


def kind_of(key: Any) -> str:
    for kind, classes in KINDS.items():
        if isinstance(key, classes):
            return kind
    raise ValueError("This kind of key is not supported")


def is_private(key: Any) -> bool:
    return hasattr(key, "private_bytes")


def public_part(key: Any) -> Any:
    return key.public_key() if is_private(key) else key


def checked(key: Any) -> Any:
    """OpenSSL's own check of an RSA key proves its factors prime, which takes longer than fifty signatures."""
    kind = kind_of(key)
    if kind == "rsa" and key.key_size > MOST_MODULUS_BITS:
        raise ValueError(f"A modulus may have at most {MOST_MODULUS_BITS} bits")
    if kind == "rsa" and is_private(key):
        numbers = key.private_numbers()
        p, q, n, e = numbers.p, numbers.q, numbers.public_numbers.n, numbers.public_numbers.e
        parts = (e, numbers.d, numbers.dmp1, numbers.dmq1, numbers.iqmp)
        if p * q != n or n % 2 == 0 or min(p, q) < 3 or not all(0 < part < n for part in parts):
            raise ValueError("Invalid private key")
    return key


def to_bytes(number: int, size: int = 0) -> bytes:
    return number.to_bytes(size or (number.bit_length() + 7) // 8, "big")


def field_size(key: Any) -> int:
    """The bytes in a coordinate, and in each half of a signature."""
    return (key.curve.key_size + 7) // 8


def serialize(key: Any, encoding: Encoding, type: str, passphrase: bytes | None = None) -> bytes:
    if is_private(key):
        if type == "raw" and kind_of(key) == "ec":
            return to_bytes(key.private_numbers().private_value, field_size(key))
        protection = serialization.BestAvailableEncryption(passphrase) if passphrase else serialization.NoEncryption()
        format = PRIVATE_FORMATS.get(type, PrivateFormat.TraditionalOpenSSL)
        return key.private_bytes(Encoding.Raw if type == "raw" else encoding, format, protection)
    if type in POINT_FORMATS and kind_of(key) == "ec":
        return key.public_bytes(Encoding.X962, POINT_FORMATS[type])
    return key.public_bytes(Encoding.Raw if type == "raw" else encoding, PUBLIC_FORMATS[type])


def describe(key: Any) -> dict[str, Any]:
    kind = kind_of(checked(key))
    description: dict[str, Any] = {"type": "private" if is_private(key) else "public", "kind": kind}
    description["der"] = serialize(key, Encoding.DER, "pkcs8" if is_private(key) else "spki")
    if kind == "rsa":
        description.update(modulusLength=key.key_size, publicExponent=to_bytes(public_part(key).public_numbers().e))
    elif kind == "ec":
        description.update(namedCurve=CURVE_NAMES[key.curve.name])
    return description


def der_items(der: bytes) -> list[tuple[int, bytes]]:
    """The tags and contents of the values in a row. It stops quietly at what is malformed."""
    items = []
    while len(der) >= 2:
        start = 2 + (der[1] & 0x7F if der[1] & 0x80 else 0)
        end = start + (int.from_bytes(der[2:start], "big") if der[1] & 0x80 else der[1])
        items.append((der[0], der[start:end]))
        der = der[end:]
    return items


def passphrase_work(der: bytes, depth: int = 0) -> int:
    """A bound on what an encrypted key's own parameters make its decryption cost: rounds, or scrypt's N * r * p."""
    work = 1
    for tag, content in der_items(der) if depth < 8 else ():
        if tag == 0x30:
            work *= passphrase_work(content, depth + 1)
        elif tag == 0x02 and int.from_bytes(content, "big") not in (0, 16, 24, 32):
            work *= int.from_bytes(content, "big")
    return work


def load_private(data: bytes, is_pem: bool, passphrase: bytes | None) -> Any:
    load = serialization.load_pem_private_key if is_pem else serialization.load_der_private_key
    try:
        return load(data, None, unsafe_skip_rsa_key_validation=True)
    except TypeError:
        if not passphrase:
            raise script_error(
                "Passphrase required for encrypted key", "TypeError", code="ERR_MISSING_PASSPHRASE"
            ) from None
    blocks = re.findall(rb"-----BEGIN ENCRYPTED PRIVATE KEY-----([^-]*)", data) if is_pem else None
    for der in [data] if blocks is None else map(base64.b64decode, blocks):
        if passphrase_work(der) > MOST_PASSPHRASE_ROUNDS:
            raise ValueError(f"A key's passphrase may take at most {MOST_PASSPHRASE_ROUNDS} rounds")
    try:
        return run_aside(partial(load, data, passphrase, unsafe_skip_rsa_key_validation=True))
    except ValueError:
        raise script_error("error:1C800064:Provider routines::bad decrypt", code="ERR_OSSL_BAD_DECRYPT") from None


def load_public(data: bytes, is_pem: bool) -> Any:
    if is_pem and b"-----BEGIN CERTIFICATE" in data:
        from cryptography import x509

        return x509.load_pem_x509_certificate(data).public_key()
    return (serialization.load_pem_public_key if is_pem else serialization.load_der_public_key)(data)


def load_key(data: bytes, wants_private: bool, is_pem: bool = False, passphrase: bytes | None = None) -> Any:
    if len(data) > LONGEST_ENCODING:
        raise ValueError(f"A key may have at most {LONGEST_ENCODING} bytes")
    return checked(load_private(data, is_pem, passphrase) if wants_private else load_public(data, is_pem))


def hash_named(name: str) -> Any:
    """By hashlib's name."""
    algorithm = getattr(hashes, name.upper(), None)
    if not isinstance(algorithm, type):
        raise ValueError(f"Keys cannot be used with the hash {name}")
    return algorithm()


def signing_arguments(key: Any, hash: str | None, scheme: int, salt_length: int, signs: bool) -> tuple[Any, ...]:
    """What follows the data in a call of `sign` or `verify`. With a `hash`, the data is a digest already."""
    kind = kind_of(key)
    if kind.startswith("ed"):
        return ()
    digest = utils.Prehashed(hash_named(hash)) if hash else utils.NoDigestInfo()
    if kind == "ec":
        return (ec.ECDSA(digest),)  # type: ignore[arg-type]
    if scheme != PSS_PADDING:
        return padding.PKCS1v15(), digest
    automatic = padding.PSS.MAX_LENGTH if signs else padding.PSS.AUTO
    salt: Any = {SALT_AS_DIGEST: padding.PSS.DIGEST_LENGTH, SALT_AUTOMATIC: automatic}.get(salt_length, salt_length)
    return padding.PSS(padding.MGF1(hash_named(hash or "")), salt), digest


def encryption_padding(scheme: int, hash: str, label: bytes | None) -> Any:
    if scheme == OAEP_PADDING:
        return padding.OAEP(padding.MGF1(hash_named(hash)), hash_named(hash), label or None)
    if scheme != PKCS1_PADDING:
        raise ValueError("RSA is supported only with OAEP or PKCS #1 padding")
    return padding.PKCS1v15()


def from_base64(text: str) -> bytes:
    return base64.urlsafe_b64decode(text[:LONGEST_ENCODING] + "==")


def key_from_jwk(jwk: dict[str, Any]) -> Any:
    def number(name: str) -> int:
        return int.from_bytes(from_base64(jwk[name]), "big")

    if jwk["kty"] == "RSA":
        public = rsa.RSAPublicNumbers(number("e"), number("n"))
        if "d" not in jwk:
            return public.public_key()
        numbers = rsa.RSAPrivateNumbers(
            public_numbers=public, **{own: number(name) for name, own in RSA_MEMBERS.items()}
        )
        return numbers.private_key(unsafe_skip_rsa_key_validation=True)
    if jwk["kty"] == "EC":
        curve = CURVES[JWK_CURVES[jwk["crv"]]]
        if any(len(from_base64(jwk[name])) != (curve.key_size + 7) // 8 for name in "xyd" if name in jwk):
            raise ValueError("A number of the key has the wrong length")
        point = ec.EllipticCurvePublicNumbers(number("x"), number("y"), curve)
        return ec.EllipticCurvePrivateNumbers(number("d"), point).private_key() if "d" in jwk else point.public_key()
    private_class, public_class = KINDS[jwk["crv"].lower()]
    key = public_class.from_public_bytes(from_base64(jwk["x"]))
    if "d" not in jwk:
        return key
    private = private_class.from_private_bytes(from_base64(jwk["d"]))
    if private.public_key() != key:
        raise ValueError("The public key does not belong to the private one")
    return private


def jwk_of(key: Any) -> dict[str, str]:
    kind, public = kind_of(key), public_part(key)
    members: dict[str, bytes]
    if kind == "rsa":
        names = {"kty": "RSA"}
        members = {"n": to_bytes(public.public_numbers().n), "e": to_bytes(public.public_numbers().e)}
        if is_private(key):
            members.update({name: to_bytes(getattr(key.private_numbers(), own)) for name, own in RSA_MEMBERS.items()})
    elif kind == "ec":
        curve = next((name for name, own in JWK_CURVES.items() if own == CURVE_NAMES[key.curve.name]), None)
        if curve is None:
            message = f"Unsupported JWK EC curve: {CURVE_NAMES[key.curve.name]}."
            raise script_error(message, code="ERR_CRYPTO_JWK_UNSUPPORTED_CURVE")
        names = {"kty": "EC", "crv": curve}
        members = {name: to_bytes(getattr(public.public_numbers(), name), field_size(key)) for name in "xy"}
    else:
        names = {"kty": "OKP", "crv": kind.capitalize()}
        members = {"x": serialize(public, Encoding.Raw, "raw")}
    if is_private(key) and kind != "rsa":
        members["d"] = serialize(key, Encoding.Raw, "raw")
    return {**names, **{name: base64.urlsafe_b64encode(value).rstrip(b"=").decode() for name, value in members.items()}}


class Keys:
    """The operations, for one context. `der` and `type` are those of a description."""

    def __init__(self) -> None:
        self.load = lru_cache(maxsize=16)(load_key)

    def key(self, der: bytes, type: str) -> Any:
        return self.load(der, type == "private")

    def decode(self, data: bytes, type: str, is_pem: bool, passphrase: bytes | None = None) -> object:
        return describe(self.load(data, type == "private", is_pem, passphrase))

    def decode_point(self, data: bytes, type: str, kind: str, curve: str | None = None) -> object:
        """A key from its bare bytes."""
        if kind != "ec":
            private_class, public_class = KINDS[kind]
            return describe(
                private_class.from_private_bytes(data) if type == "private" else public_class.from_public_bytes(data)
            )
        if type == "private":
            return describe(ec.derive_private_key(int.from_bytes(data, "big"), CURVES[curve or ""]))
        return describe(ec.EllipticCurvePublicKey.from_encoded_point(CURVES[curve or ""], data))

    def encode(
        self, der: bytes, type: str, format: str, is_pem: bool = False, passphrase: bytes | None = None
    ) -> bytes:
        return serialize(self.key(der, type), Encoding.PEM if is_pem else Encoding.DER, format, passphrase)

    def from_jwk(self, **jwk: Any) -> object:
        return describe(key_from_jwk({name: value for name, value in jwk.items() if value is not None}))

    def to_jwk(self, der: bytes, type: str) -> object:
        return jwk_of(self.key(der, type))

    def public_of(self, der: bytes, type: str) -> object:
        return describe(public_part(self.key(der, type)))

    def generate(self, kind: str, curve: str | None = None, bits: int = 0, exponent: int = 0) -> object:
        if kind != "rsa":
            return describe(ec.generate_private_key(CURVES[curve or ""]) if kind == "ec" else KINDS[kind][0].generate())
        if bits > MOST_GENERATED_BITS:
            raise ValueError(f"A new key may have at most {MOST_GENERATED_BITS} bits")
        return describe(run_aside(partial(rsa.generate_private_key, exponent, bits)))

    def sign(
        self, der: bytes, type: str, data: bytes, hash: str | None, scheme: int, salt: int, is_flat: bool
    ) -> bytes:
        """A flat signature is its two numbers side by side, as in IEEE P1363, and not DER."""
        key = self.key(der, type)
        signature = key.sign(data, *signing_arguments(key, hash, scheme, salt, True))
        if is_flat and kind_of(key) == "ec":
            return b"".join(to_bytes(half, field_size(key)) for half in utils.decode_dss_signature(signature))
        return signature

    def verify(
        self,
        der: bytes,
        type: str,
        data: bytes,
        hash: str | None,
        scheme: int,
        salt: int,
        is_flat: bool,
        signature: bytes,
    ) -> bool:
        key = public_part(self.key(der, type))
        if is_flat and kind_of(key) == "ec":
            size = field_size(key)
            if len(signature) != 2 * size:
                return False
            signature = utils.encode_dss_signature(
                *(int.from_bytes(signature[at : at + size], "big") for at in (0, size))
            )
        try:
            key.verify(signature, data, *signing_arguments(key, hash, scheme, salt, False))
        except InvalidSignature:
            return False
        return True

    def encrypt(self, der: bytes, type: str, data: bytes, scheme: int, hash: str, label: bytes | None) -> bytes:
        return public_part(self.key(der, type)).encrypt(data, encryption_padding(scheme, hash, label))

    def decrypt(self, der: bytes, type: str, data: bytes, scheme: int, hash: str, label: bytes | None) -> bytes:
        """With a public key, this recovers what the private one signed."""
        key = self.key(der, type)
        if is_private(key):
            return key.decrypt(data, encryption_padding(scheme, hash, label))
        try:
            return key.recover_data_from_signature(data, padding.PKCS1v15(), None)
        except InvalidSignature:
            raise ValueError("Decryption failed") from None

    def agree(self, der: bytes, type: str, other: bytes) -> bytes:
        key, public = self.key(der, type), self.key(other, "public")
        return key.exchange(ec.ECDH(), public) if kind_of(key) == "ec" else key.exchange(public)
