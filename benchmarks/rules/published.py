"""Everyday rules of finance, payroll, shipping and engineering, after published ones, from memory."""

import math
from decimal import ROUND_DOWN, ROUND_UP

from benchmarks.rules.business import D, cents, marginal, skewed
from benchmarks.rules.cases import amount, case, one_of, whole
from benchmarks.rules.workplace import real

SET_ASIDE = 1 / 2


@case(principal=amount(5000, 60000, "100"), apr=amount(3, 18, "0.01"), months=whole(6, 84))
def instalment(principal, apr, months):
    rate = apr / 1200
    return cents(principal * rate * (1 + rate) ** months / ((1 + rate) ** months - 1))


@case(balance=amount(4000, 90000), years=whole(5, 25))
def student_loan(balance, years):
    rate = D("0.0653") / 12
    return cents(balance * rate / (1 - (1 + rate) ** (-12 * years)))


@case(deposit=amount(500, 50000, "50"), apr=amount(0.005, 0.06, "0.0005"), days=whole(30, 1800))
def daily_compounding(deposit, apr, days):
    return cents(deposit * ((1 + apr / 365) ** days - 1))


@case(principal=amount(1000, 200000, "500"), rate=amount(4, 9, "0.05"), years=whole(1, 10))
def quarterly_deposit(principal, rate, years):
    return cents(principal * (1 + rate / 400) ** (4 * years))


@case(monthly=amount(500, 20000, "500"), expected=amount(6, 15, "0.5"), months=whole(12, 240))
def investment_plan(monthly, expected, months):
    rate = expected / 1200
    return cents(monthly * ((1 + rate) ** months - 1) / rate * (1 + rate), unit="1")


@case(pension=amount(6000, 40000, "100"), years=whole(5, 35))
def pension_value(pension, years):
    return cents(pension * (1 - D("1.035") ** -years) / D("0.035"))


@case(target=amount(10000, 500000, "1000"), rate=amount(0.02, 0.09, "0.0025"), years=whole(2, 30))
def sinking_fund(target, rate, years):
    return cents(target * rate / ((1 + rate) ** years - 1))


@case(start=amount(1000, 20000), end=amount(15000, 90000), years=whole(2, 20))
def annual_growth(start, end, years):
    return round(100 * (float(end / start) ** (1 / years) - 1), 2)


@case(nominal=amount(1, 30, "0.05"), periods=one_of(1, 2, 4, 12, 52, 365))
def effective_rate(nominal, periods):
    return cents(100 * ((1 + nominal / 100 / periods) ** periods - 1), unit="0.001")


@case(opening=amount(1000, 50000), yearly=amount(600, 12000, "100"), years=whole(1, 35))
def retirement_pot(opening, yearly, years):
    growth = D("1.05") ** years
    return cents(opening * growth + yearly * (growth - 1) / D("0.05"))


@case(weekly=amount(100, 1600))
def national_insurance(weekly):
    return cents(marginal(weekly, (242, "0.08"), (967, "0.02")))


@case(pay=amount(2000, 95000))
def canada_pension(pay):
    return cents(D("0.0595") * max(0, min(pay, 68500) - 3500))


@case(monthly=amount(1200, 7000))
def graduate_repayment(monthly):
    return cents(max(0, monthly - 2274) * D("0.09"), ROUND_DOWN, "1")


@case(salary=amount(15000, 250000, "100"), years=whole(5, 38))
def gratuity(salary, years):
    return cents(min(salary * 15 * years / 26, 2000000), unit="1")


@case(value=skewed(2000, 400000))
def merchandise_fee(value):
    return cents(min(max(value * D("0.003464"), D("32.71")), D("634.62")))


@case(declared=skewed(20, 5000))
def declared_value(declared):
    return cents(max(0, cents(declared, ROUND_UP, "100") / 100 - 1) * D("1.45"))


@case(days=whole(0, 30), containers=whole(1, 8))
def demurrage(days, containers):
    return cents(containers * marginal(days, (5, 75), (10, 150)))


@case(miles=whole(50, 2500), diesel=amount(2.5, 5.5, "0.001"))
def fuel_surcharge(miles, diesel):
    return cents(miles * (diesel - D("1.25")) / 6)


@case(fahrenheit=whole(-40, 45), mph=whole(4, 60))
def wind_chill_us(fahrenheit, mph):
    return round(35.74 + 0.6215 * fahrenheit - 35.75 * mph**0.16 + 0.4275 * fahrenheit * mph**0.16, 1)


@case(kilograms=real(35, 130, 1), centimetres=whole(135, 205))
def body_surface(kilograms, centimetres):
    return round(0.007184 * kilograms**0.425 * centimetres**0.725, 3)


@case(metres=whole(10, 900), flow=real(0.005, 0.2, 3), bore=real(0.1, 0.5, 3))
def pipe_head_loss(metres, flow, bore):
    return round(10.67 * metres * flow**1.852 / (130**1.852 * bore**4.87), 3)


@case(width=real(1, 6), head=real(0.05, 0.9, 3))
def weir_flow(width, head):
    return round(1.84 * (width - 0.2 * head) * head**1.5, 4)


@case(celsius=real(-10, 30, 1), wind=real(0.5, 20, 1))
def cooling_power(celsius, wind):
    return round((10.45 + 10 * math.sqrt(wind) - wind) * (33 - celsius), 1)


@case(reynolds=whole(4000, 900000), prandtl=real(0.7, 60))
def sphere_nusselt(reynolds, prandtl):
    return round(2 + 0.6 * reynolds**0.5 * prandtl ** (1 / 3), 2)
