"""Prices, pay, fees and taxes, computed as a spreadsheet or a billing system would."""

import math
from datetime import date, timedelta
from decimal import ROUND_DOWN, ROUND_HALF_EVEN, ROUND_HALF_UP, ROUND_UP, Decimal

from benchmarks.rules.cases import amount, case, characters, flag, one_of, whole

D = Decimal
REFERENCE = characters("ABCDEFGH0123456789", 8)


def cents(value, mode=ROUND_HALF_UP, unit="0.01"):
    return (D(value) / D(unit)).quantize(1, mode) * D(unit)


def marginal(value, *bands):
    """Each band is its lower edge and its rate."""
    tops = [edge for edge, _ in bands[1:]] + [value]
    return sum(D(rate) * max(0, min(value, top) - edge) for (edge, rate), top in zip(bands, tops))


def band(value, *bands):
    """The rate of the last band whose lower edge `value` reaches."""
    return D([rate for edge, rate in bands if value >= edge][-1])


def day(first, days):
    return lambda rng: date.fromisoformat(first) + timedelta(rng.randrange(days))


def skewed(low, high):
    """Many small amounts and few large ones."""
    return lambda rng: cents(low * (high / low) ** rng.random())


@case(net=skewed(2, 3000))
def sales_tax(net):
    return cents(net * D("1.08875"))


@case(gross=amount(1, 900), vat=one_of(5, 7, 19, 21))
def net_of_vat(gross, vat):
    return cents(gross / (1 + D(vat) / 100))


@case(payment=skewed(1, 5000), card=one_of("debit", "credit", "amex"))
def card_fee(payment, card):
    rate = {"debit": "0.008", "credit": "0.0175", "amex": "0.0325"}[card]
    return cents(payment * D(rate) + D("0.25"))


@case(transfer=skewed(20, 20000))
def transfer_fee(transfer):
    return cents(min(max(transfer * D("0.0075"), D("1.50")), 45))


@case(hours=amount(10, 72, "0.25"), wage=amount(14, 48))
def double_time(hours, wage):
    return cents(wage * marginal(hours, (0, 1), (40, "1.5"), (60, 2)))


@case(staff=REFERENCE, hours=amount(3, 13, "0.5"), wage=amount(12, 35), night=flag(), site=whole(1, 40))
def shift_pay(hours, wage, night):
    return cents(hours * (wage + (D("2.75") if night else 0)))


@case(income=amount(3000, 220000, "1"))
def income_tax(income):
    return cents(marginal(income, (0, 0), (12570, "0.2"), (50270, "0.4"), (125140, "0.45")))


@case(salary=amount(1500, 9000), dependants=whole(0, 4))
def withholding(salary, dependants):
    return cents(max(0, salary - 1200 - 350 * dependants) * D("0.22"))


@case(wages=amount(20000, 260000))
def social_security(wages):
    return cents(min(wages, 168600) * D("0.062"))


@case(kwh=whole(20, 1400))
def electricity(kwh):
    return cents(D("9.50") + marginal(kwh, (0, "0.1124"), (300, "0.1487"), (800, "0.2103")))


@case(previous=whole(1000, 1400), current=whole(1400, 1900))
def water_meter(previous, current):
    return cents(14 + marginal(current - previous, (0, "0.85"), (400, "1.30")))


@case(peak=whole(10, 500), off_peak=whole(10, 700), days=whole(28, 33))
def time_of_use(peak, off_peak, days):
    return cents((peak * D("0.31") + off_peak * D("0.12") + days * D("0.53")) * D("1.05"))


@case(km=amount(0.4, 35, "0.1"), minutes=whole(2, 70))
def taxi(km, minutes):
    return cents(max(D("2.80") + km * D("1.15") + minutes * D("0.27"), 12))


@case(miles=amount(0.5, 25, "0.1"), minutes=whole(3, 60), surge=one_of(D(1), D(1), D("1.2"), D("1.5"), D(2)))
def ride_share(miles, minutes, surge):
    return cents((D("1.60") + miles * D("0.93") + minutes * D("0.21")) * surge + D("2.45"))


@case(minutes=whole(1, 720))
def parking(minutes):
    return cents(min(math.ceil(minutes / 30) * D("1.80"), 28))


@case(seconds=whole(1, 1800), network=one_of("landline", "mobile", "abroad"))
def phone_call(seconds, network):
    rate = {"landline": "0.04", "mobile": "0.13", "abroad": "0.55"}[network]
    return cents(math.ceil(seconds / 60) * D(rate) + D("0.19"))


@case(minutes=whole(1, 400), hourly=one_of(180, 240, 325, 410))
def billable_time(minutes, hourly):
    return cents(D(math.ceil(minutes / 6)) * hourly / 10)


@case(grams=whole(10, 5000), tracked=flag())
def postage(grams, tracked):
    price = band(grams, (0, "1.35"), (101, "2.10"), (751, "3.49"), (2001, "6.95"))
    return cents(price + (D("1.50") if tracked else 0))


@case(kg=amount(0.1, 30, "0.1"), zone=one_of("EU", "UK", "US", "ROW"), express=flag(0.3))
def courier(kg, zone, express):
    base, rate = {"EU": (6, "0.9"), "UK": (8, "1.1"), "US": (14, "2.4"), "ROW": (19, "3.2")}[zone]
    return cents((base + D(rate) * math.ceil(kg * 2)) * (D("1.5") if express else 1))


@case(kg=amount(0.5, 30, "0.1"), length=whole(15, 80), width=whole(15, 60), height=whole(10, 50))
def air_freight(kg, length, width, height):
    return cents(max(kg, D(length * width * height) / 5000) * D("4.35"))


@case(quantity=whole(1, 150), price=amount(1, 80))
def volume_discount(quantity, price):
    return cents(quantity * price * (1 - band(quantity, (0, 0), (10, "0.05"), (50, "0.1"), (100, "0.15"))))


@case(quantity=whole(1, 6), price=amount(2, 40))
def free_shipping(quantity, price):
    return cents(quantity * price + (0 if quantity * price >= 50 else D("5.99")))


@case(sku=REFERENCE, quantity=whole(1, 20), price=amount(1, 200), discount=one_of(0, 5, 10, 15, 25))
def invoice_line(quantity, price, discount):
    net = cents(quantity * price * (1 - D(discount) / 100))
    return net + cents(net * D("0.19"))


@case(subtotal=amount(5, 400))
def two_taxes(subtotal):
    return subtotal + cents(subtotal * D("0.05")) + cents(subtotal * D("0.09975"))


@case(basket=amount(5, 300), member=flag(), state=one_of("CA", "NY", "OR", "TX", "WA"))
def checkout(basket, member, state):
    tax = {"CA": "0.0725", "NY": "0.04", "OR": "0", "TX": "0.0625", "WA": "0.065"}[state]
    return cents(basket * (D("0.9") if member else 1) * (1 + D(tax)))


@case(balance=skewed(100, 90000), apr=amount(0.5, 9, "0.05"), days=whole(1, 92))
def accrued_interest(balance, apr, days):
    return cents(balance * apr / 100 * days / 365, ROUND_HALF_EVEN)


@case(balance=amount(10, 5000, "0.10"))
def bankers_interest(balance):
    return cents(balance * D("0.025"), ROUND_HALF_EVEN)


@case(spend=skewed(1, 900), category=one_of("fuel", "grocery", "travel", "other"))
def cashback(spend, category):
    rate = {"fuel": "0.02", "grocery": "0.03", "travel": "0.05", "other": "0.01"}[category]
    return cents(spend * D(rate), ROUND_DOWN)


@case(euros=amount(10, 4000), rate=amount(1.02, 1.19, "0.0001"))
def exchange(euros, rate):
    return cents((euros - 3) * rate * D("0.985"), ROUND_DOWN)


@case(cost=amount(0.5, 120))
def shelf_price(cost):
    return cents(cost * D("1.35"), ROUND_UP, "1") - D("0.01")


@case(bill=amount(3, 250))
def cash_rounding(bill):
    return cents(bill * D("1.077"), unit="0.05")


@case(spend=amount(1, 600), tier=one_of("blue", "silver", "gold"))
def loyalty_points(spend, tier):
    return int(spend) * {"blue": 1, "silver": 2, "gold": 5}[tier]


@case(claim=skewed(100, 30000), deductible=one_of(250, 500, 1000))
def insurance_payout(claim, deductible):
    return cents(min(max(claim - deductible, 0) * D("0.8"), 10000))


@case(salary=amount(2000, 12000), percent=whole(0, 12))
def pension_match(salary, percent):
    return cents(salary * min(percent, 6) / 100 / 2)


@case(sales=amount(0, 90000), target=one_of(30000, 40000, 55000))
def sales_bonus(sales, target):
    return cents(sales * D("0.02") + (500 if sales >= target else 0))


@case(price=amount(60000, 1200000, "500"))
def slab_duty(price):
    return cents(price * band(price, (0, 0), (125001, "0.01"), (250001, "0.03"), (500001, "0.04")))


@case(invoice=amount(50, 6000), days_late=whole(0, 90))
def late_fee(invoice, days_late):
    return cents(15 + invoice * D("0.0005") * days_late if days_late > 10 else 0)


@case(plan=one_of("starter", "team", "business"), gigabytes=amount(0, 400, "0.1"))
def data_plan(plan, gigabytes):
    fee, included = {"starter": (9, 50), "team": (29, 150), "business": (59, 250)}[plan]
    return cents(fee + max(0, gigabytes - included) * D("0.12"))


@case(seats=whole(1, 120), plan=one_of("basic", "pro", "max"), annual=flag())
def subscription(seats, plan, annual):
    price = {"basic": "6", "pro": "12.5", "max": "21"}[plan]
    return cents(seats * D(price) * (12 * D("0.8") if annual else 1))


@case(monthly=one_of(D("9.99"), D("24.99"), D(49), D(120)), days_used=whole(1, 28), month_days=whole(28, 31))
def refund(monthly, days_used, month_days):
    return cents(monthly * (month_days - days_used) / month_days)


@case(
    arrival=day("2025-03-01", 10), departure=day("2025-03-11", 12), room=one_of("single", "double", "suite")
)
def hotel(arrival, departure, room):
    return cents((departure - arrival).days * {"single": 79, "double": 112, "suite": 245}[room] + 25)


@case(days=whole(1, 14), km=whole(20, 2500))
def car_hire(days, km):
    return cents(days * D("42.50") + max(0, km - 100 * days) * D("0.28"))


@case(miles=whole(200, 22000), passengers=whole(0, 3))
def mileage_claim(miles, passengers):
    return cents(marginal(miles, (0, "0.45"), (10000, "0.25")) + miles * passengers * D("0.05"))


@case(cost=amount(800, 60000), salvage=amount(0, 700, "50"), years=whole(3, 12))
def depreciation(cost, salvage, years):
    return cents((cost - salvage) / years / 12)


@case(deposit=amount(500, 50000, "50"), years=whole(1, 25))
def savings(deposit, years):
    return cents(deposit * D("1.035") ** years)


@case(loan=amount(5000, 400000, "500"), apr=amount(2, 9, "0.125"), months=one_of(36, 60, 120, 240, 360))
def loan_payment(loan, apr, months):
    return cents(loan * apr / 1200 / (1 - (1 + apr / 1200) ** -months))


@case(quantity=whole(1, 24), price=amount(0.5, 12))
def three_for_two(quantity, price):
    return cents((quantity - quantity // 3) * price)


@case(age=whole(18, 75), cover=amount(50000, 500000, "10000"), smoker=flag(0.25))
def life_premium(age, cover, smoker):
    rate = band(age, (0, "0.08"), (35, "0.14"), (50, "0.39"), (65, "1.1"))
    return cents(cover / 1000 * rate * (D("1.75") if smoker else 1) + 4)


@case(value=skewed(20, 4000), freight=amount(5, 90), goods=one_of("books", "shoes", "toys"))
def import_charges(value, freight, goods):
    duty = cents((value + freight) * D({"books": "0", "shoes": "0.08", "toys": "0.047"}[goods]))
    return duty + cents((value + freight + duty) * D("0.2"))


@case(**{f"cost_{n:03}": amount(0, 900) for n in range(150)})
def wide_ledger(cost_017, cost_088, cost_141):
    return cents((cost_017 + cost_141) * D("1.2") - cost_088)


@case(**{f"metric_{n:03}": whole(1, 500) for n in range(240)}, region=one_of("north", "south", "west"))
def wide_export(metric_203, metric_064, region):
    return cents(
        metric_203 * D({"north": "1.25", "south": "0.8", "west": "2.1"}[region]) + metric_064 * D("0.05")
    )
