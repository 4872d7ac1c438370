"""Check digits, checksums, CRCs and packed readings, as standards and devices define them."""

import binascii
import string
import zlib
from functools import reduce
from operator import xor

from benchmarks.rules.cases import case, characters, one_of, whole

DIGITS, LETTERS = string.digits, string.ascii_uppercase
TEXT = characters(string.ascii_letters + DIGITS, 4, 30)


def octets(shortest, longest=0):
    return lambda rng: list(rng.randbytes(rng.randint(shortest, longest or shortest)))


def frames(shortest, longest=0, *, head="", gap=" ", upper=True):
    def draw(rng):
        data = bytes.fromhex(head) + bytes(octets(shortest, longest)(rng))
        text = data.hex(gap) if gap else data.hex()
        return text.upper() if upper else text

    return draw


def pattern(layout):
    """`#` is a digit, `@` a letter and `?` either."""
    pools = {"#": DIGITS, "@": LETTERS, "?": DIGITS + LETTERS}
    return lambda rng: "".join(rng.choice(pools.get(mark, mark)) for mark in layout)


def weighted(code, weights):
    return sum(int(char) * weight for char, weight in zip(filter(str.isdigit, code), weights))


def luhn(code):
    digits = [int(char) for char in reversed(str(code)) if char.isdigit()]
    return -(sum(sum(divmod(2 * digit, 10)) for digit in digits[::2]) + sum(digits[1::2])) % 10


def crc(data, width, polynomial, start=0, final=0, reflected=False):
    def mirrored(value, bits):
        return int(f"{value:0{bits}b}"[::-1], 2) if reflected else value

    register = start
    for byte in data:
        for bit in f"{mirrored(byte, 8):08b}":
            feedback = (register >> (width - 1)) ^ int(bit)
            register = (register << 1) % 2**width ^ (polynomial if feedback else 0)
    return mirrored(register, width) ^ final


def signed(value, bits):
    return value - (value >> (bits - 1) << bits)


@case(number=pattern("4### #### #### ###"))
def card_number(number):
    return luhn(number)


@case(account=whole(10**4, 10**11))
def luhn_appended(account):
    return account * 10 + luhn(account)


@case(code=pattern("400#########"))
def ean13(code):
    return -weighted(code, (1, 3) * 6) % 10


@case(code=pattern("0##########"))
def upc_with_check(code):
    return code + str(-weighted(code, (3, 1) * 6) % 10)


@case(isbn=pattern("#-###-#####"))
def isbn10(isbn):
    return "0123456789X"[weighted(isbn, range(1, 10)) % 11]


@case(routing=pattern("0#######"))
def aba_routing(routing):
    return -weighted(routing, (3, 7, 1) * 3) % 10


@case(number=pattern("###.###.###"))
def cpf_first_digit(number):
    return weighted(number, range(10, 1, -1)) * 10 % 11 % 10


@case(rut=whole(1_000_000, 25_000_000))
def chilean_rut(rut):
    return "0123456789K"[-weighted(str(rut)[::-1], (2, 3, 4, 5, 6, 7) * 2) % 11]


@case(dni=whole(10_000_000, 99_999_999))
def spanish_dni(dni):
    return "TRWAGMYFPDXBNJZSQVHLCKE"[dni % 23]


@case(reference=whole(10**8, 10**15))
def mod97_pair(reference):
    return 98 - reference * 100 % 97


@case(account=pattern("@@@@##############"))
def iban_check(account):
    return f"{98 - int(''.join(str(int(char, 36)) for char in account + 'GB00')) % 97:02d}"


@case(passport=pattern("@????????"))
def passport_zone(passport):
    return sum(int(char, 36) * weight for char, weight in zip(passport, (7, 3, 1) * 3)) % 10


@case(isin=pattern("US?????????"))
def isin_digit(isin):
    return luhn("".join(str(int(char, 36)) for char in isin))


@case(number=one_of(*(f"{n}-{n * 7 % 100:02d}" for n in range(50, 90000, 37))))
def cas_registry(number):
    return weighted(number[::-1], range(1, 10)) % 10


@case(ship=pattern("IMO 9#####"))
def imo_number(ship):
    return weighted(ship, range(7, 1, -1)) % 10


@case(number=whole(10**9, 10**10 - 1))
def pesel(number):
    return -weighted(str(number), (1, 3, 7, 9) * 3) % 10


@case(zip_code=pattern("#####-####"))
def postnet(zip_code):
    return -weighted(zip_code, (1,) * 9) % 10


@case(number=whole(10**5, 10**9))
def damm(number):
    rows = (
        "0317598642 7092154863 4206871359 1750983426 6123045978 3674209581 5869720134 8945362017 9438617205"
    )
    table = [*rows.split(), "2581436790"]
    return reduce(lambda state, char: int(table[state][int(char)]), str(number), 0)


@case(text=TEXT)
def code128(text):
    return (104 + sum(place * (ord(char) - 32) for place, char in enumerate(text, 1))) % 103


@case(sentence=pattern("$GPGLL,####.##,N,#####.##,W,######,@*"))
def nmea(sentence):
    return f"{reduce(xor, sentence[1:-1].encode()):02X}"


@case(packet=octets(3, 12))
def xor_with_seed(packet):
    return reduce(xor, packet, 0x5A)


@case(frame=frames(3, 10, head="AA55"))
def sum_after_header(frame):
    return f"{sum(bytes.fromhex(frame)[2:]) % 256:02X}"


@case(record=lambda rng: ":" + frames(5, 20, gap="")(rng))
def intel_hex(record):
    return f"{-sum(bytes.fromhex(record[1:])) % 256:02X}"


@case(payload=octets(4, 16))
def inverted_sum(payload):
    return 0xFF - sum(payload) % 256


@case(message=TEXT)
def fix_trailer(message):
    return f"{sum(message.encode()) % 256:03d}"


@case(sysex=lambda rng: [rng.randrange(128) for _ in range(rng.randint(4, 9))])
def roland_sysex(sysex):
    return -sum(sysex) % 128


@case(header=frames(16, head="4500", gap="", upper=False))
def internet_checksum(header):
    total = sum(int(header[n : n + 4], 16) for n in range(0, len(header), 4))
    while total > 0xFFFF:
        total = (total & 0xFFFF) + (total >> 16)
    return f"0x{total ^ 0xFFFF:04x}"


@case(data=octets(3, 14))
def fletcher16(data):
    low = high = 0
    for byte in data:
        low = (low + byte) % 255
        high = (high + low) % 255
    return high << 8 | low


@case(frame=frames(4, 12, head="B562"))
def ublox(frame):
    first = second = 0
    for byte in bytes.fromhex(frame)[2:]:
        first = (first + byte) % 256
        second = (second + first) % 256
    return f"{first:02X} {second:02X}"


@case(text=characters(string.ascii_letters, 10, 70))
def adler32(text):
    return zlib.adler32(text.encode())


@case(key=TEXT)
def djb2(key):
    return reduce(lambda state, byte: (state * 33 + byte) % 2**32, key.encode(), 5381)


@case(key=TEXT)
def java_hash(key):
    return signed(reduce(lambda state, byte: (state * 31 + byte) % 2**32, key.encode(), 0), 32)


@case(key=TEXT)
def fnv1a(key):
    return reduce(lambda state, byte: (state ^ byte) * 16777619 % 2**32, key.encode(), 2166136261)


@case(text=TEXT)
def crc32_of_text(text):
    return f"{zlib.crc32(text.encode()):08x}"


@case(request=frames(4, head="0103"))
def modbus(request):
    return crc(bytes.fromhex(request), 16, 0x8005, 0xFFFF, 0, True).to_bytes(2, "little").hex(" ").upper()


@case(block=octets(2, 12))
def xmodem(block):
    return binascii.crc_hqx(bytes(block), 0)


@case(frame=frames(3, 9, gap="", upper=False))
def ccitt_augmented(frame):
    return f"0x{binascii.crc_hqx(bytes.fromhex(frame), 0x1D0F):04X}"


@case(rom=frames(6, head="28", gap=":"))
def one_wire(rom):
    return f"{crc(bytes.fromhex(rom.replace(':', '')), 8, 0x31, reflected=True):02X}"


@case(reading=whole(0, 65535))
def sensirion(reading):
    return crc(reading.to_bytes(2), 8, 0x31, 0xFF)


@case(command=octets(5))
def sd_card(command):
    return crc(command, 7, 0x09) << 1 | 1


@case(frame=frames(3, 10, head="7E"))
def vendor_crc(frame):
    return (
        frame + " " + crc(bytes.fromhex(frame)[1:], 16, 0x2F15, 0x1234, 0x00FF).to_bytes(2).hex(" ").upper()
    )


@case(data=frames(4, 16))
def openpgp(data):
    return crc(bytes.fromhex(data), 24, 0x864CFB, 0xB704CE)


@case(word=whole(0, 2**32 - 1))
def parity(word):
    return word.bit_count() % 2


@case(register=lambda rng: f"0x{rng.randint(-880, 2000) % 65536:04X}")
def thermometer(register):
    return signed(int(register, 16), 16) / 16


@case(frame=frames(8))
def engine_speed(frame):
    return int.from_bytes(bytes.fromhex(frame)[3:5], "little") * 0.125


@case(reply=frames(1, head="4105"))
def coolant(reply):
    return bytes.fromhex(reply)[2] - 40


@case(status=whole(0, 2**32 - 1))
def status_field(status):
    return status >> 11 & 0x3F


@case(data=octets(6))
def accelerometer(data):
    return round((int.from_bytes(data[2:4], "little", signed=True) >> 4) * 0.0039, 4)


@case(raw=lambda rng: f"{rng.randrange(65536):04x}")
def humidity(raw):
    return round(-6 + 125 * (int(raw, 16) & 0xFFFC) / 65536, 2)


@case(register=lambda rng: int(str(rng.randrange(10000)), 16))
def packed_decimal(register):
    return int(f"{register:x}")


@case(offset=whole(-30000, 30000))
def to_twos_complement(offset):
    return f"{offset & 0xFFFF:04X}"


@case(snowflake=whole(2**59, 2**61))
def snowflake_time(snowflake):
    return (snowflake >> 22) + 1288834974657
