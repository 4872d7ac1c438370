"""Short tables as people bring them: a few dozen rows from a spreadsheet, a bench or a serial port."""

import math
import zlib
from decimal import ROUND_DOWN, ROUND_UP
from functools import reduce

from benchmarks.rules.business import D, band, cents, day, marginal, skewed
from benchmarks.rules.cases import amount, case, characters, flag, one_of, whole

WORD = characters("abcdefghijklmnopqrstuvwxyz", 2, 9)


def real(low, high, places=2):
    return lambda rng: round(rng.uniform(low, high), places)


def frame(shortest, longest, header=""):
    return lambda rng: header + rng.randbytes(rng.randint(shortest, longest)).hex(" ").upper()


@case(principal=amount(1000, 90000, "100"), rate=amount(1, 9, "0.25"), years=whole(1, 30))
def compound_yearly(principal, rate, years):
    return cents(principal * (1 + rate / 100) ** years)


@case(principal=amount(1000, 90000, "100"), rate=amount(0.01, 0.09, "0.005"), years=whole(1, 20))
def compound_monthly(principal, rate, years):
    return cents(principal * (1 + rate / 12) ** (12 * years))


@case(deposit=amount(50, 900, "25"), rate=amount(2, 8, "0.5"), years=whole(2, 35))
def regular_savings(deposit, rate, years):
    return cents(deposit * ((1 + rate / 100) ** years - 1) / (rate / 100))


@case(price=amount(8000, 45000, "250"), months=one_of(12, 24, 36, 48, 60, 72))
def car_loan(price, months):
    monthly = D("0.069") / 12
    return cents(price * monthly / (1 - (1 + monthly) ** -months))


@case(loan=amount(60000, 500000, "1000"), rate=amount(0.02, 0.07, "0.001"), years=one_of(10, 15, 20, 25, 30))
def mortgage(loan, rate, years):
    return cents(loan * rate / 12 / (1 - (1 + rate / 12) ** (-12 * years)))


@case(cash=amount(500, 80000, "50"), discount=amount(3, 14, "0.5"), years=whole(1, 15))
def present_value(cash, discount, years):
    return cents(cash / (1 + discount / 100) ** years)


@case(cost=amount(2000, 70000, "10"), age=whole(0, 10))
def book_value(cost, age):
    return cents(cost * D("0.82") ** age)


@case(net=amount(4, 900))
def state_and_city_tax(net):
    return cents(net * D("0.0625")) + cents(net * D("0.0175"))


@case(gross=amount(900, 7000))
def take_home(gross):
    return gross - cents(gross * D("0.062")) - cents(gross * D("0.0145"))


@case(bill=amount(12, 300))
def service_then_tax(bill):
    served = bill + cents(bill * D("0.125"))
    return served + cents(served * D("0.07"))


@case(nights=whole(1, 12), rate=amount(60, 260), guests=whole(1, 4))
def room_bill(nights, rate, guests):
    return cents(nights * rate * D("1.07") + nights * guests * D("2.30"))


@case(price=amount(90000, 1400000, "1000"))
def stamp_duty(price):
    return cents(marginal(price, (0, 0), (250000, "0.05"), (925000, "0.1")))


@case(cubic_metres=whole(0, 60))
def water_bill(cubic_metres):
    return cents(D("11.40") + marginal(cubic_metres, (0, "1.12"), (15, "1.96"), (40, "3.05")))


@case(trade=skewed(200, 90000))
def brokerage(trade):
    return cents(min(max(trade * D("0.0025"), D("4.95")), D("59.90")))


@case(order=amount(10, 400), coupon=one_of("none", "TEN", "VIP"))
def coupon_total(order, coupon):
    return cents({"none": order, "TEN": order - 10, "VIP": order * D("0.85")}[coupon])


@case(units=whole(1, 600))
def unit_price_breaks(units):
    return cents(units * band(units, (0, "4.20"), (100, "3.85"), (250, "3.40")))


@case(sale=amount(5, 2500))
def marketplace_payout(sale):
    return cents(sale - min(sale * D("0.129"), 200) - D("0.30"))


@case(wanted=amount(5, 900))
def gross_up(wanted):
    return cents((wanted + D("0.30")) / (1 - D("0.029")), ROUND_UP)


@case(cost=amount(2, 300), margin=one_of(20, 25, 30, 40, 45))
def price_for_margin(cost, margin):
    return cents(cost / (1 - D(margin) / 100))


@case(salary=amount(24000, 120000, "100"), service=whole(0, 30))
def severance(salary, service):
    return cents(salary / 52 * min(service * 2, 26))


@case(due=day("2025-01-05", 60), paid=day("2025-01-20", 90), invoice=amount(100, 9000))
def late_interest(due, paid, invoice):
    return cents(invoice * D("0.08") * max(0, (paid - due).days) / 365)


@case(date=day("2025-01-01", 300), hours=amount(2, 10, "0.5"))
def weekend_pay(date, hours):
    return cents(hours * (D("27.75") if date.weekday() >= 5 else D("18.50")))


@case(sold=day("2024-07-01", 365), net=amount(10, 900))
def tax_change(sold, net):
    return cents(net * (D("1.22") if sold.year >= 2025 else D("1.2")))


@case(arrival=day("2025-01-01", 365), nights=whole(1, 10))
def high_season(arrival, nights):
    return nights * (145 if arrival.month in (6, 7, 8) else 95)


@case(start=day("2025-01-01", 365), premium=amount(200, 1800))
def rest_of_year(start, premium):
    return cents(premium * (13 - start.month) / 12)


@case(minutes=whole(3, 400))
def car_park(minutes):
    return 0 if minutes <= 30 else cents(min(2 + D("1.50") * math.ceil((minutes - 60) / 60), D(9)))


@case(pages=whole(1, 400), colour=flag(), copies=whole(1, 8))
def print_shop(pages, colour, copies):
    return cents(copies * (pages * (D("0.24") if colour else D("0.06")) + D("1.50")))


@case(area=amount(5, 120, "0.5"))
def paint_tins(area):
    return math.ceil(area * 2 / D("12.5"))


@case(homework=whole(30, 100), midterm=whole(20, 100), final=whole(20, 100))
def course_mark(homework, midterm, final):
    return round(0.2 * homework + 0.3 * midterm + 0.5 * final, 1)


@case(income=amount(15000, 90000, "100"), children=whole(1, 4))
def tapered_benefit(income, children):
    return cents(max(0, 2400 * children - max(0, income - 35000) * D("0.07")))


@case(litres=amount(5, 70), price=amount(1.4, 2.1, "0.001"), card=flag())
def fuel_receipt(litres, price, card):
    return cents(litres * (price - (D("0.03") if card else 0)), ROUND_DOWN)


@case(revenue=amount(1000, 90000), costs=amount(800, 70000))
def margin_percent(revenue, costs):
    return cents((revenue - costs) / revenue * 100, unit="0.1")


@case(weight=amount(0.1, 25, "0.1"), distance=whole(5, 900))
def parcel_class(weight, distance):
    return "freight" if weight > 20 else "local" if distance <= 100 else "standard"


@case(counts=whole(0, 4095))
def adc_celsius(counts):
    return round((counts * 3.3 / 4095 - 0.5) * 100, 2)


@case(milliamps=real(4, 20))
def current_loop(milliamps):
    return round((milliamps - 4) / 16 * 250, 1)


@case(ohms=whole(1200, 60000))
def thermistor(ohms):
    return round(1 / (1 / 298.15 + math.log(ohms / 10000) / 3950) - 273.15, 2)


@case(celsius=real(-40, 400, 1))
def platinum_ohms(celsius):
    return round(100 * (1 + 3.9083e-3 * celsius - 5.775e-7 * celsius**2), 3)


@case(raw=whole(3000, 60000), celsius=real(5, 45, 1))
def compensated_load(raw, celsius):
    return round((raw - 2150) * 0.0125 * (1 - 0.002 * (celsius - 20)), 2)


@case(pascals=whole(60000, 103000))
def altitude(pascals):
    return round(44330 * (1 - (pascals / 101325) ** 0.1903), 1)


@case(celsius=real(-10, 45, 1))
def vapour_pressure(celsius):
    return round(6.112 * math.exp(17.62 * celsius / (243.12 + celsius)), 3)


@case(kilometres=real(0.2, 40), megahertz=whole(400, 6000))
def path_loss(kilometres, megahertz):
    return round(20 * math.log10(kilometres) + 20 * math.log10(megahertz) + 32.44, 2)


@case(supply=real(3, 24, 1), upper=whole(100, 47000), lower=whole(100, 47000))
def divider(supply, upper, lower):
    return round(supply * lower / (upper + lower), 3)


@case(kilohms=real(1, 100, 1), microfarads=real(1, 47, 1), milliseconds=whole(5, 900))
def charging(kilohms, microfarads, milliseconds):
    return round(5 * (1 - math.exp(-milliseconds / (kilohms * microfarads))), 4)


@case(resistance=real(5, 90), reactance=real(5, 90), volts=real(10, 240, 1))
def ac_current(resistance, reactance, volts):
    return round(volts / math.hypot(resistance, reactance), 4)


@case(celsius=real(-30, 8, 1), wind=whole(6, 80))
def wind_chill(celsius, wind):
    return round(13.12 + 0.6215 * celsius + (0.3965 * celsius - 11.37) * wind**0.16, 1)


@case(speed=whole(20, 130), friction=real(0.2, 0.9))
def stopping_distance(speed, friction):
    return round(speed / 3.6 * 1.5 + (speed / 3.6) ** 2 / (2 * 9.81 * friction), 1)


@case(a=real(1, 9), b=real(1, 9), angle=real(0.2, 3))
def third_side(a, b, angle):
    return math.sqrt(a**2 + b**2 - 2 * a * b * math.cos(angle))


@case(index=real(1.2, 2.4), angle=real(0.1, 1.4))
def refraction(index, angle):
    return math.asin(math.sin(angle) / index)


@case(value=real(1, 4), mean=real(1, 4), sigma=real(0.8, 3))
def bell_curve(value, mean, sigma):
    return math.exp(-((value - mean) ** 2) / (2 * sigma**2)) / (sigma * math.sqrt(2 * math.pi))


@case(dose=real(0.1, 12))
def dose_response(dose):
    return round(100 / (1 + math.exp(-0.9 * (dose - 5))), 3)


@case(x1=real(0, 9), y1=real(0, 9), x2=real(0, 9), y2=real(0, 9), charge=real(1, 5))
def field_strength(x1, y1, x2, y2, charge):
    return charge / ((x2 - x1) ** 2 + (y2 - y1) ** 2)


@case(energy=real(1, 5), temperature=real(1, 5), states=real(1, 5))
def occupation(energy, temperature, states):
    return states / (math.exp(energy / temperature) - 1)


@case(m1=real(1, 9), v1=real(1, 9), m2=real(1, 9), v2=real(1, 9))
def common_velocity(m1, v1, m2, v2):
    return (m1 * v1 + m2 * v2) / (m1 + m2)


@case(key=WORD)
def fnv_1a(key):
    return reduce(lambda state, byte: (state ^ byte) * 16777619 % 2**32, key.encode(), 2166136261)


@case(key=WORD)
def fnv_1_long(key):
    state = reduce(lambda h, byte: h * 1099511628211 % 2**64 ^ byte, key.encode(), 14695981039346656037)
    return f"{state:016x}"


@case(key=WORD)
def times_33_xor(key):
    return reduce(lambda state, byte: state * 33 % 2**32 ^ byte, key.encode(), 5381)


@case(id=whole(1, 900000))
def golden_hash(id):
    return id * 2654435761 % 2**32


@case(state=whole(1, 2**31 - 2))
def next_random(state):
    return (1103515245 * state + 12345) % 2**31


@case(frame=frame(3, 7, "7E "))
def radio_frame(frame):
    return f"{0xFF - sum(bytes.fromhex(frame)[1:]) % 256:02X}"


@case(frame=frame(4, 4, "AA 55 "))
def sensor_frame(frame):
    return int.from_bytes(bytes.fromhex(frame)[3:5], "little", signed=True) / 16


@case(line=WORD)
def shard(line):
    return zlib.crc32(line.encode()) % 256


@case(high=whole(0, 255), low=whole(0, 255))
def engine_speed(high, low):
    return (256 * high + low) / 4
