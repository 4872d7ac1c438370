"""Laws of science and engineering. Some outputs are rounded, as a table of results would be."""

from math import atan, cos, exp, log, log2, log10, pi, radians, sin, sqrt, tan

from benchmarks.rules.cases import case, whole


def real(low, high):
    """A measurement with four significant digits."""
    return lambda rng: float(f"{rng.uniform(low, high):.4g}")


def digits(value, count):
    return float(f"{value:.{count}g}")


@case(m1=real(1e22, 9e24), m2=real(100, 9000), r=real(7e6, 4e7))
def gravitation(m1, m2, r):
    return 6.674e-11 * m1 * m2 / r**2


@case(length=real(0.1, 4), g=real(1.6, 25))
def pendulum(length, g):
    return 2 * pi * sqrt(length / g)


@case(radius=real(0.5, 20))
def sphere_volume(radius):
    return round(4 / 3 * pi * radius**3, 2)


@case(radius=real(0.5, 9), height=real(1, 30))
def cylinder_area(radius, height):
    return 2 * pi * radius * (radius + height)


@case(radius=real(1, 9), height=real(1, 20))
def cone_side(radius, height):
    return round(pi * radius * sqrt(radius**2 + height**2), 3)


@case(moles=real(0.1, 5), kelvin=real(200, 600), volume=real(0.01, 0.5))
def ideal_gas(moles, kelvin, volume):
    return digits(8.314 * moles * kelvin / volume, 5)


@case(area=real(0.1, 4), hot=real(400, 1200), cold=real(250, 350))
def radiated_heat(area, hot, cold):
    return 5.67e-8 * area * (hot**4 - cold**4)


@case(r1=real(10, 1000), r2=real(10, 1000))
def parallel_resistors(r1, r2):
    return round(r1 * r2 / (r1 + r2), 3)


@case(volts=real(3, 24), r1=real(1, 100), r2=real(1, 100))
def voltage_divider(volts, r1, r2):
    return volts * r2 / (r1 + r2)


@case(henry=real(0.001, 0.5), farad=real(1e-7, 1e-5))
def resonance(henry, farad):
    return digits(1 / (2 * pi * sqrt(henry * farad)), 4)


@case(ohms=real(5, 200), inductive=real(5, 300), capacitive=real(5, 300))
def impedance(ohms, inductive, capacitive):
    return sqrt(ohms**2 + (inductive - capacitive) ** 2)


@case(volts=real(3, 12), t=real(0.1, 8), tau=real(1, 5))
def charging(volts, t, tau):
    return volts * (1 - exp(-t / tau))


@case(grams=real(1, 100), years=real(100, 20000))
def carbon_decay(grams, years):
    return round(grams * 0.5 ** (years / 5730), 4)


@case(minutes=real(0, 60))
def cooling(minutes):
    return round(21 + 69 * exp(-0.045 * minutes), 2)


@case(kelvin=real(280, 420))
def arrhenius(kelvin):
    return digits(2.5e7 * exp(-6200 / kelvin), 6)


@case(substrate=real(0.05, 30), enzyme=real(0.5, 4))
def michaelis_menten(substrate, enzyme):
    return 12.5 * enzyme * substrate / (3.2 + substrate)


@case(dose=real(0.5, 60))
def hill_curve(dose):
    return round(100 * dose**2.5 / (14**2.5 + dose**2.5), 3)


@case(day=real(0, 40))
def logistic_growth(day):
    return 800 / (1 + 60 * exp(-0.25 * day))


@case(z=real(-3, 3), sigma=real(0.7, 2.5))
def normal_density(z, sigma):
    return exp(-(z**2) / (2 * sigma**2)) / (sigma * sqrt(2 * pi))


@case(speed=real(5, 60), degrees=real(5, 85))
def projectile_range(speed, degrees):
    return round(speed**2 * sin(radians(2 * degrees)) / 9.81, 2)


@case(start=real(-20, 20), speed=real(-10, 30), acceleration=real(-5, 5), t=real(0.5, 10))
def displacement(start, speed, acceleration, t):
    return start + speed * t + acceleration * t**2 / 2


@case(pressure=real(9e4, 2e5), density=real(700, 1200), speed=real(0.5, 12), height=real(0, 15))
def bernoulli(pressure, density, speed, height):
    return pressure + density * speed**2 / 2 + density * 9.81 * height


@case(kmh=real(20, 140), friction=real(0.2, 0.9))
def stopping_distance(kmh, friction):
    return round(0.278 * 1.5 * kmh + kmh**2 / (254 * friction), 1)


@case(mass=real(1, 9), speed=real(0.1, 2.5), c=real(3, 6))
def relativistic_mass(mass, speed, c):
    return mass / sqrt(1 - speed**2 / c**2)


@case(hertz=real(200, 2000), source=real(-60, 60))
def doppler(hertz, source):
    return round(hertz * 343 / (343 - source), 2)


@case(a=real(1, 9), b=real(1, 9), angle=real(0.2, 2.9))
def law_of_cosines(a, b, angle):
    return sqrt(a**2 + b**2 - 2 * a * b * cos(angle))


@case(x1=real(-9, 9), y1=real(-9, 9), x2=real(-9, 9), y2=real(-9, 9))
def distance(x1, y1, x2, y2):
    return round(sqrt((x1 - x2) ** 2 + (y1 - y2) ** 2), 4)


@case(mass=real(1, 50), angle=real(0.1, 1.3), friction=real(0.05, 0.6))
def incline(mass, angle, friction):
    return 9.81 * mass * (sin(angle) - friction * cos(angle))


@case(rise=real(0.2, 9), run=real(1, 20))
def slope_angle(rise, run):
    return round(atan(rise / run) * 180 / pi, 3)


@case(distance=real(5, 90), degrees=real(5, 70))
def tree_height(distance, degrees):
    return round(distance * tan(radians(degrees)) + 1.6, 2)


@case(amplitude=real(0.5, 5), t=real(0, 6))
def oscillation(amplitude, t):
    return amplitude * cos(2.4 * t + 0.5)


@case(t=real(0, 8))
def damped_oscillation(t):
    return 3 * exp(-0.3 * t) * sin(2 * t)


@case(signal=real(0.5, 900), noise=real(0.01, 3))
def decibels(signal, noise):
    return round(10 * log10(signal / noise), 2)


@case(bandwidth=real(1, 40), ratio=real(0.5, 200))
def channel_capacity(bandwidth, ratio):
    return bandwidth * log2(1 + ratio)


@case(exhaust=real(2000, 4500), wet=real(50, 500), dry=real(5, 45))
def rocket(exhaust, wet, dry):
    return digits(exhaust * log(wet / dry), 6)


@case(km=real(0.1, 50), megahertz=real(100, 6000))
def path_loss(km, megahertz):
    return round(20 * log10(km) + 20 * log10(megahertz) + 32.44, 2)


@case(kg=real(40, 130), cm=whole(145, 205))
def body_surface(kg, cm):
    return round(0.007184 * kg**0.425 * cm**0.725, 4)


@case(kg=real(40, 130), cm=whole(145, 205), age=whole(18, 90), shoe=whole(35, 48))
def body_mass_index(kg, cm):
    return round(kg / (cm / 100) ** 2, 1)


@case(age=whole(20, 90), kg=real(45, 120), creatinine=real(0.6, 3))
def clearance(age, kg, creatinine):
    return round((140 - age) * kg / (72 * creatinine), 1)


@case(celsius=real(-30, 8), wind=real(5, 80))
def wind_chill(celsius, wind):
    return 13.12 + 0.6215 * celsius - 11.37 * wind**0.16 + 0.3965 * celsius * wind**0.16


@case(celsius=real(-10, 45))
def vapour_pressure(celsius):
    return round(6.112 * exp(17.67 * celsius / (celsius + 243.5)), 3)


@case(metres=real(0, 9000))
def barometric(metres):
    return round(101325 * (1 - 2.25577e-5 * metres) ** 5.25588, 1)


@case(roughness=real(0.01, 0.06), radius=real(0.1, 4), slope=real(0.0005, 0.03))
def manning(roughness, radius, slope):
    return digits(radius ** (2 / 3) * sqrt(slope) / roughness, 4)


@case(reynolds=real(1e4, 1e5), prandtl=real(0.7, 60))
def nusselt(reynolds, prandtl):
    return digits(0.023 * reynolds**0.8 * prandtl**0.4, 3)


@case(load=real(100, 9000), span=real(1, 8), modulus=real(1e10, 2e11), inertia=real(1e-6, 9e-5))
def beam_deflection(load, span, modulus, inertia):
    return load * span**3 / (48 * modulus * inertia)


@case(r=real(0.95, 2.5), depth=real(0.2, 2))
def lennard_jones(r, depth):
    return 4 * depth * (r**-12 - r**-6)


@case(kelvin=real(280, 500), volume=real(0.2, 3))
def van_der_waals(kelvin, volume):
    return 0.08314 * kelvin / (volume - 0.0427) - 3.64 / volume**2


@case(demand=whole(200, 20000), order_cost=real(10, 200), holding=real(0.5, 12))
def order_quantity(demand, order_cost, holding):
    return round(sqrt(2 * demand * order_cost / holding))


@case(principal=real(100, 9000), rate=real(0.01, 0.12), years=whole(1, 30))
def compound_growth(principal, rate, years):
    return principal * (1 + rate) ** years


@case(own=whole(1200, 2200), other=whole(1200, 2200))
def elo_expectation(own, other):
    return round(1 / (1 + 10 ** ((other - own) / 400)), 5)


@case(arrivals=real(1, 8), service=real(9, 20))
def queue_wait(arrivals, service):
    return arrivals / (service * (service - arrivals))
