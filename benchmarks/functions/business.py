"""Business rules: tiers, thresholds, discounts, rounding and enums."""

import math
from typing import Annotated, Literal, TypedDict

Money = Annotated[float, (0, 1000), {"multipleOf": 0.01}]
Cents = Annotated[int, (0, 50_000)]
Age = Annotated[int, (0, 100)]
Count = Annotated[int, (1, 200)]
Plan = Literal["free", "basic", "pro"]


class Line(TypedDict):
    price: Annotated[int, (1, 100)]
    quantity: Annotated[int, (1, 9)]
    taxable: bool


Order = Annotated[list[Line], (0, 6)]


def letter_grade(score: Age) -> str:
    for floor, letter in ((90, "A"), (80, "B"), (70, "C"), (60, "D")):
        if score >= floor:
            return letter
    return "F"


def ticket_price(age: Age, student: bool) -> int:
    if age < 12:
        return 6
    if age >= 65:
        return 8
    return 9 if student else 14


def income_tax(income: Annotated[int, (0, 200_000)]) -> float:
    if income <= 12_000:
        return 0.0
    if income <= 50_000:
        return (income - 12_000) * 0.2
    return 7600 + (income - 50_000) * 0.4


def overtime_pay(hours: Annotated[int, (0, 80)], rate: Annotated[int, (10, 60)]) -> float:
    return hours * rate + max(0, hours - 40) * rate * 0.5


def bulk_price(quantity: Count, unit: Annotated[int, (1, 50)]) -> float:
    rate = 0.8 if quantity >= 100 else 0.9 if quantity >= 20 else 1.0
    return round(quantity * unit * rate, 2)


def delivery_fee(subtotal: Money, member: bool) -> float:
    return 0.0 if member or subtotal >= 50 else 4.99


def parcel_rate(kilos: Annotated[float, (0, 30)], express: bool) -> float:
    cost = 5.0 if kilos <= 2 else 5 + 1.5 * (kilos - 2)
    return round(cost + (10 if express else 0), 2)


def zone_shipping(kilos: Annotated[int, (1, 50)], zone: Literal["local", "national", "world"]) -> float:
    return (4 + 0.5 * kilos) * {"local": 1, "national": 1.5, "world": 3}[zone]


def with_vat(net: Money, country: Literal["DE", "FR", "HU", "LU"]) -> float:
    return round(net * (1 + {"DE": 0.19, "FR": 0.2, "HU": 0.27, "LU": 0.17}[country]), 2)


def card_fee(cents: Cents) -> int:
    return round(cents * 0.029) + 30


def transfer_fee(amount: Annotated[int, (0, 10_000)]) -> float:
    return min(25.0, max(2.0, amount * 0.01))


def late_fee(days: Annotated[int, (-10, 90)]) -> float:
    return min(20.0, 0.5 * max(0, days - 3))


def loyalty_points(cents: Cents, gold: bool) -> int:
    return cents // 100 * (2 if gold else 1)


def seat_bill(plan: Plan, seats: Count) -> int:
    return {"free": 0, "basic": 8, "pro": 15}[plan] * seats


def data_bill(plan: Plan, gigabytes: Annotated[int, (0, 100)]) -> int:
    base, included = {"free": (0, 2), "basic": (10, 20), "pro": (25, 50)}[plan]
    return base + 2 * max(0, gigabytes - included)


def loan_approved(
    score: Annotated[int, (300, 850)], income: Annotated[int, (0, 150_000)], defaulted: bool
) -> bool:
    return not defaulted and score >= 650 and income >= 30_000


def stock_status(units: Annotated[int, (0, 500)]) -> str:
    return "out" if units == 0 else "low" if units < 10 else "ok"


def reorder_amount(stock: Count, minimum: Annotated[int, (5, 100)]) -> int:
    return 2 * minimum - stock if stock < minimum else 0


def taxi_fare(kilometres: Annotated[float, (0, 50)], night: bool) -> float:
    return round(max(7, 3 + 1.8 * kilometres) * (1.25 if night else 1), 2)


def hourly_rental(minutes: Annotated[int, (1, 1000)]) -> int:
    return 5 + 4 * math.ceil(minutes / 30)


def refund(price: Annotated[int, (1, 500)], days_before: Annotated[int, (0, 60)]) -> float:
    return price if days_before >= 14 else price / 2 if days_before >= 3 else 0


def holiday_days(years: Annotated[int, (0, 45)], manager: bool) -> int:
    return min(30, 20 + years // 2) + (3 if manager else 0)


def withdraw(balance: Cents, amount: Annotated[int, (-100, 50_000)]) -> int:
    if amount <= 0 or amount > balance:
        raise ValueError("refused")
    return balance - amount


def three_for_two(quantity: Count, unit: Annotated[int, (1, 50)]) -> int:
    return (quantity - quantity // 3) * unit


def order_total(lines: Order) -> int:
    return sum(line["price"] * line["quantity"] for line in lines)


def order_with_discount(lines: Order) -> float:
    total = sum(line["price"] * line["quantity"] for line in lines)
    return total * 0.9 if total > 500 else total


def order_tax(lines: Order) -> float:
    return round(0.08 * sum(line["price"] * line["quantity"] for line in lines if line["taxable"]), 2)


def split_bill(cents: Cents, people: Annotated[int, (1, 12)]) -> dict[str, int]:
    return {"each": cents // people, "left_over": cents % people}


def commission(sales: Annotated[int, (0, 100_000)], senior: bool) -> float:
    rate = 0.08 if senior else 0.05
    return sales * rate + (500 if sales > 50_000 else 0)


def priority(severity: Literal["low", "medium", "high"], customers: Annotated[int, (0, 5000)]) -> str:
    if severity == "high" or customers >= 1000:
        return "P1"
    return "P2" if severity == "medium" else "P3"
