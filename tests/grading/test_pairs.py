"""Answers against golds, in the spellings that models and benchmarks use."""

import pytest

from pytest_physics import grade


def pairs(table):
    """Rows of `gold <> answer`."""
    return [tuple(side.strip() for side in row.split(" <> ")) for row in table.strip().splitlines()]


QUANTITIES = pairs(r"""
0.5 m <> 50\,\mathrm{cm}
7.08e-11 F <> 70.8\ \text{pF}
$4.48 \times 10^{-3}\,\mathrm{T}$ <> 4.48\text{ mT}
44.8 G <> 4.48 mT
2.5 × 10⁻³ m <> 2.5 mm
4.29μm <> 4290 nm
4.29 µm <> 4.29\,\mu\mathrm{m}
1.3 x 10^-3 m <> 0.0013 metres
72 km/h <> 20 meters per second
9.8 m/s² <> 9.8 metres per second squared
3.1 ms^{-2} <> 3.1 \, \text{m/s}^2
$1.7 \mathrm{rad\,s}^{-1}$ <> 1.7 rad/s
4186 J/(kg·K) <> 4.186\ \mathrm{kJ\,kg^{-1}\,K^{-1}}
4186 J/kg K <> 4186 \frac{\text{J}}{\text{kg}\cdot{}^\circ\text{C}}
12 Nm <> 12\ \text{N}\cdot\text{m}
1.5 AU <> 2.244 \times 10^{11} m
0.3 Tesla <> 300 mT
3.2 \Omega <> 3.2 ohms
4.7 k\Omega <> 4700\,\Omega
4.7\,\mathrm{k}\Omega <> 4700 Ω
13.6 eV <> 2.18\times10^{-18}\ \mathrm{J}
938 MeV/c^2 <> 1.672e-27 kg
30^\circ <> \frac{\pi}{6}
\frac{\pi}{3} <> 60°
0.64 rad <> 36.7^{\circ}
45 degrees <> \pi/4 \text{ rad}
27^{\circ} \mathrm{C} <> 300 K
0 ℃ <> 273 K
212 °F <> 100 degrees Celsius
25\% <> 0.25
0.4 <> 40 %
25\% <> 25
112,200 J <> 112.2 kJ
1\,200\,000 Pa <> 1.2 MPa
12{,}500 N <> 12.5 kN
3 million years <> 3\times 10^6 \text{ yr}
600 rpm <> 62.8 rad/s
600 rpm <> 10 Hz
200 J per cycle <> 200 J
2 s/rev <> 2000 ms
50 Hz <> 50 s^{-1}
2 L <> 2000 cm^3
1 atm <> 101.3 kPa
1 kWh <> 3.6 MJ
6000 Å <> 600 nm
5890 \AA <> 589 nm
18 ft/s <> 5.49 m/s
5\sqrt{2} m/s <> 7.07 m/s
0.33 m <> \frac{1}{3}\,\text{m}
0.6c <> 1.8\times10^8 m/s
0.8c <> \frac{4}{5}c
24cm <> 24
6 V  <> 6V
5 N <> 5
161 turns <> 161
2.2 MeV <> 2.24 MeV
\(24.16 \text{ eV}\) <> 24.2 eV
+0.856 <> 0.856
-12 J <> −12 J
0 <> 0 N
0 <> \text{zero}
1e-3 <> \frac{1}{1000}
10^{3} <> 1000
2\pi <> 6.28
\ln 2 <> 0.693
e^{-1} <> 0.368
\arctan(3/4) <> 36.9^\circ
\mathbf{18\ N} <> 18 N
\boldsymbol{v=8.8\ \mathrm{m/s}} <> 8.8 m/s
$\\frac{16}{3}$ <> 5.33
20 m/s <> v \approx 20.0 \text{ m/s, upward}
20 m/s upward <> 20 m/s (upwards)
5 cm <> about 5 cm
3 g <> 0.003 kg (or 3 g)
0.5 m <> 0.5 m \ (50 \text{ cm})
2 s <> t = \sqrt{2h/g} \approx 2.0\,\mathrm{s}
$P=\frac{1}{2} Q(1-r/R)=10 \mathrm{~N}$. <> P = 10 N
a = b \approx 3.2 m <> 320 cm
1.87 N <> F = 1.87 N \approx 2 N
The speed is 5 m/s. <> 18 km/h
5 m/s <> \text{The speed at } t = 2 \text{ s is } 5 \text{ m/s}
5 m/s <> 5 \text{ m/s at } t = 2\text{ s}
5 m/s <> \text{Speed: } 5 \text{ m/s}
5 m/s <> \text{maximum speed} = 5 \text{ m/s}
60 dB <> 60 decibels
t_1 - t_0 = 11 s <> 11 s
5 kgm/s <> 5 Ns
2 m/s <> \SI{2}{m/s}
1500 m <> 1 500 m
1500 m <> \text{The distance between ship A and ship B is 1.5 km}
42°40' <> 42.7^o
4 <> four
3:2 <> \frac{3}{2}
1:2:3 <> 2 : 4 : 6
(5.0 \pm 0.1) cm <> 50 \pm 1 mm
250 kPa <> 2.5\times 10^{5}\,\mathrm{Pa}\;(250\,\mathrm{kPa})
48\% <> \eta \approx 0.48 \;(48\%)
8\times10^{28}\ \mathrm{m^{-3}} <> 8\times10^{28}\ \text{electrons/m}^3
600 lines/mm <> 6\times10^5\ \text{lines/m}
2.5 D <> +2.5\ \text{diopters}
5\ \mathrm{mb} <> 5\times10^{-27}\ \text{cm}^2
1.4 M_\odot <> 1.4 \text{ solar masses}
0.5 m <> 0{,}5\ \mathrm{m}
0.002 kg <> 2\mathrm{e}{-3}\ \text{kg}
18 m/s <> 18\ \text{m/s (to 2 s.f.)}
200 N (\uparrow) <> 200\text{ N, up}
3+4j\ \Omega <> (3 + j4)\,\Omega
19.6 m/s^2 <> 2g
12.5 J/(mol K) <> \frac32 R
1.02 MeV <> 2m_ec^2
300 J <> \text{The gas does } 300\text{ J of work}
-15 cm <> -15\text{ cm; the image is virtual}
0 <> \vec{E} = \vec{0}
2.4 × 10−17 J <> 2.4\times10^{-17}\ \text{J}
7.2 $10^{-4} \mathrm{~T}$ <> 0.72\ \text{mT}
$7.2$$10^3 \mathrm{~N}$ <> 7200 N
900 Jkg^{-1}K^{-1} <> 900\ \text{J/(kg K)}
6 rads^{-1} <> 6\ \text{rad/s}
72 kmh^{-1} <> 20 m/s
5 ft3 <> 5 ft³
30'' <> 0.5\ \text{arcmin}
7.5 <> 7.5 kg m/s
16 N <> D. 16 N
16 N <> \text{closest to option (G) } 16 N
-3 m/s <> -3 m/s, \text{ the minus sign shows the direction}
\boxed{40, 2.5} <> 40\ \text{N}, 2.5\ \text{s}
$\boxed{7}$ <> 7\ \text{eV}
""")

CHINESE = pairs(r"""
20 m/s <> 20米每秒
9.8 m/s^2 <> 9.8 米每二次方秒
1000 kg/m^3 <> 1000千克/立方米
0.5 m <> 50厘米
3000 J <> 3千焦
30000 N <> 3万牛
汽车的最大速度为 $20 \mathrm{~m} / \mathrm{s}$ <> 72 km/h
$B$ 球落地的时间是 $\sqrt{\frac{2h}{g}}$ 。 <> t=√(2h/g)
小球的动能$E_k=\dfrac{1}{2}mv^2$ <> mv²/2
卫星的寿命约为$\boldsymbol{2.5 \times 10^3}$年。 <> 2500 years
蒸发量约为$2.0 \times 10^{-3}\ \text{kg}$（或2.0g） <> 2 g
（1）$a=2\,\mathrm{m/s^2}$；（2）$t=3\,\mathrm{s}$ <> 2 m/s^2, 3 s
1. 电流$I=2\ \text{A}$；2. 电压$U=6\ \text{V}$ <> U = 6 V, I = 2 A
(i) 气体的压强为 $\frac{3}{4} p$; (ii) 质量之比为 $\frac{1}{4}$ <> 3p/4; 0.25
第一空：\boldsymbol{4}；第二空：\boldsymbol{增大} <> 4；增大
正确答案：\boldsymbol{B} <> B
$\mathrm{ABD}$ <> A、B、D
5 N，方向向左 <> 5 N，方向水平向左
5 N <> 大小为5N，方向向左
v = 3 m/s <> 当 t=2s 时，v=3m/s
１２ Ｖ <> 12 V
最大高度$H=\frac{v_0^2}{2g}$（推导见解析） <> \frac{v_0^2}{2g}
电流$I=\frac{Blv}{R}$，方向为逆时针 <> \frac{Blv}{R}\text{, counterclockwise}
两球速度之比为 $v_1:v_2=1:\sqrt{2}$ <> \frac{v_1}{v_2} = \frac{\sqrt2}{2}
像在透镜右侧$30\ \mathrm{cm}$处 <> 30\ \text{cm to the right of the lens}
1. $a=g/3$；2. $T=2mg/3$ <> g/3; 2mg/3
BD <> A错误，B正确，C错误，D正确
M、N间电压为 6 V；P、Q两点相距 2 m <> 6 V; 2 m
""")

FORMULAS = pairs(r"""
\frac{mv^2}{2} <> \tfrac12 m v^{2}
\frac{1}{2}mv^2 <> 1/2 mv^2
\frac{1}{2}mv^2 <> 0.5*m*v**2
\frac{1+nv}{n+v} <> (1+n*v)/(n+v)
\sqrt{2gh} <> v = sqrt(2*g*h)
\sqrt{2gh} <> (2gh)^{1/2}
\sqrt{2gh} <> v = \sqrt{2gh} \approx 4.4 \text{ m/s}
2\pi\sqrt{\frac{l}{g}} <> 2*pi*sqrt(l/g)
2\pi\sqrt{\frac{\ell}{g}} <> T = 2π√(l/g)
\frac{h}{2\pi} <> h/2π
\frac{h}{2\pi} <> \hbar
mg\sin\theta <> \sin\theta\,mg
mg\sin\theta <> m*g*sin(theta)
mg\sin\theta\cos\theta <> \frac{mg}{2}\sin 2\theta
1-\cos^2\theta <> \sin^2\theta
A\cos\omega t <> A\cos(\omega t)
\sin^{-1}(1/n) <> \arcsin\frac{1}{n}
m g (h+x) <> mgh + mgx
\frac{q}{4\pi\epsilon_0 r} <> \frac{1}{4\pi\varepsilon_{0}}\frac{q}{r}
\frac{q}{4\pi\epsilon_0 r} <> \frac{kq}{r}
\frac{3}{2}NkT <> 1.5 N k_B T
\frac{\gamma E I}{N S} <> E I \gamma / (S N)
I_0 e^{-t/\tau} <> I_0 \exp\left(-\frac{t}{\tau}\right)
e^{i\theta} <> \cos\theta + i\sin\theta
\frac{e^2}{r} <> e \cdot e / r
\frac{v_0^2}{2g} <> v₀²/(2g)
\frac{v_0^2}{2g} <> \frac{v^2_0}{2 g}
\frac{m_1 m_2}{m_1+m_2} <> m1*m2/(m1+m2)
v_{\max}^2 <> v_\text{max}^{2}
x_0' + a <> a + x^{\prime}_{0}
m\ddot{x} + b\dot{x} <> \dot x b + \ddot x m
\frac{\Delta x}{\Delta t} <> Δx/Δt
-L\frac{dI}{dt} <> -\frac{\mathrm{d}I}{\mathrm{d}t} L
\frac{2}{3}v_0 <> 0.667 v_0
2.6 l <> 2.64 l
2mg <> 2 m g
2mg <> 2gm
\frac{3}{2} mg <> 1.5mg
\frac{\mathrm{E}}{\mathrm{mg}} <> \frac{E}{g m}
\ln\frac{b}{a} <> \ln b - \ln a
\sqrt{\frac{a-b}{c-d}} <> \frac{\sqrt{a-b}}{\sqrt{c-d}}
\frac{1}{\sqrt{1-v^2/c^2}} <> \frac{c}{\sqrt{c^2-v^2}}
|a-b| <> \sqrt{(b-a)^2}
\sqrt[3]{\frac{GMT^2}{4\pi^2}} <> \left(\frac{GMT^2}{4\pi^2}\right)^{1/3}
{a \over b} <> a/b
mg\cos 30^\circ <> \frac{\sqrt3}{2}mg
x=0.1\,\cos(100\pi t+\pi)\,(\mathrm{m}) <> x = -0.1\cos(100\pi t)
y = 0.02\sin(4t)\ \mathrm{m} <> y = 2\sin(4t)\ \mathrm{cm}
2(1-e^{-10^6 t}) <> 2 - 2\exp(-1000000 t)
\frac{mg}{k} <> \frac{g}{\omega^2}, \text{ where } \omega = \sqrt{k/m}
\frac{(2k+1)\lambda}{4} <> \frac{(2n+1)\lambda}{4}, n = 0, 1, 2, \ldots
E = \frac{\rho r}{3\varepsilon_0}, \quad (r < a) <> \frac{\rho r}{3\epsilon_0}
\frac{F}{m} <> F = ma \Rightarrow a = \frac{F}{m}
P \propto T^4 <> P \propto 2T^4
mg(\sin\theta-\mu\cos\theta) <> mgsinθ-μmgcosθ
v_0 + at <> at + v0
\frac{\sqrt{3}}{3}mg <> √3mg/3
\infty <> \text{infinity}
\frac{\mu_0 I}{4R} <> \vec{B} = \frac{\mu_0 I}{4R}\,\hat{z}
\frac{kQ}{r^2}\hat{r} <> kQ\frac{\vec r}{r^3}
\mathcal{E}/R <> \varepsilon/R
\gamma mc^2 <> \frac{mc^2}{\sqrt{1-v^2/c^2}}
nR\ln 2 <> \Delta S = nR\ln(2) > 0
\cosh\beta J <> \cosh(J\beta)
\frac{N!}{n!(N-n)!} <> \binom{N}{n}
(|0\rangle+|1\rangle)/\sqrt2 <> \frac{\ket{1} + \ket{0}}{\sqrt2}
2\left.\frac{dV}{dx}\right|_a <> \left.\frac{dV}{dx}\right|_{a} \cdot 2
g t\sqrt{m/k} <> g t\tau, \quad \tau = \sqrt{m/k}
220\sqrt2\sin 100\pi t\ \mathrm{V} <> 311\sin(100\pi t)\ \text{V}
P \propto T^4 <> P = \sigma A T^4
ρr/3εo <> \frac{\rho r}{3\varepsilon_0}
mg \cos\texttheta <> mg\cos\theta
""")

RELATIONS = pairs(r"""
F - mg = 0 <> F = mg
\frac{1}{f} = \frac{1}{u} + \frac{1}{v} <> f = \frac{uv}{u+v}
v^2 = 2gh <> v = \sqrt{2gh}
\tan\theta = \mu <> \theta = \arctan\mu
\ddot{x} + \frac{k}{m}x = 0 <> m\ddot{x} = -kx
\frac{x^2}{a^2}+\frac{y^2}{b^2}=1 <> b^2x^2 + a^2y^2 = a^2b^2
U_A = U_B <> U_B = U_A
\mu \geqslant \tan\theta <> \tan\theta \le \mu
F \geq \frac{mg}{\mu} <> \mu F >= mg
\mu<\frac{1}{\sqrt{19}}\approx 0.23 <> \mu < 0.229
2 m \le x < 5 m <> x \in [2, 5) \text{ m}
f < u < 2f <> 2f > u > f
(0, \infty) <> x > 0
\pm\sqrt{k/m} <> \mp\sqrt{\frac{k}{m}}
x = \pm 2 <> x = -2 \text{ or } x = 2
x = 1, x = 3 <> x = 3 \text{ or } x = 1
(3, 4) m/s <> (3 m/s, 400 cm/s)
3\hat{i} + 4\hat{j} <> (3, 4)
(3\hat{i} - 4\hat{j})\,\mathrm{N} <> -4\,\mathbf{e}_y + 3\,\mathbf{e}_x
\frac{\mu_0 I}{2\pi r}\hat{\phi} <> \vec{B} = \frac{I\mu_0}{2\pi r}\,\mathbf{e}_\varphi
q\vec{v}\times\vec{B} <> -q\,\mathbf{B}\times\mathbf{v}
\frac{1}{\sqrt2}\begin{pmatrix}1\\ i\end{pmatrix} <> \begin{bmatrix}1/\sqrt2 \\ i/\sqrt2\end{bmatrix}
T_{A}=14.6 \mathrm{~N}, T_{C}=10.4 \mathrm{~N} <> T_C = 10.4 N,\quad T_A = 14.6 N
T_{A}=14.6 \mathrm{~N}, T_{C}=10.4 \mathrm{~N} <> 14.6 N and 10.4 N
3 m/s; 5 s <> (a) 3 m/s (b) 5 s
3 m/s; 5 s <> 5 s, 3 m/s
x = 1, y = 2 <> (x, y) = (1, 2)
v = 3 m/s, a = 2 m/s^2 <> \begin{aligned} v &= 3\,\text{m/s} \\ a &= 2\,\text{m/s}^2 \end{aligned}
v = 3 m/s <> t = 2 s, v = 3 m/s
E=\begin{cases}0, & r<R\\ \frac{kQ}{r^2}, & r>R\end{cases} <> E = 0 \text{ for } r<R, \quad E = kQ/r^2 \text{ for } r>R
No, the force does no work. <> \text{No}
Total internal reflection <> \text{total internal reflection}
\sin\theta = 0.5 <> \theta = 30^\circ
\{1, 2\} <> \{2, 1\}
(a) 2 m (b) 3 s <> \text{Part (a): } 2 m; \text{Part (b): } 3 s
(C) 12 m <> C
(C) 12 m <> 12 m
(b) <> B
D <> \text{(D) } 12\ \text{m}
BCE <> \text{B, C and E}
m\frac{dv}{dt}=mg-kv <> m\dot v + kv = mg
[x,p]=i\hbar <> [\hat{x},\hat{p}] = i\hbar
\arctan\frac{a}{g} <> \tan\theta = \frac{a}{g}
\frac{3}{8}I_0 <> I/I_0 = 3/8
0.95c <> v/c \approx 0.95
T_1 = 50 N, T_2 = 50 N <> T_1 = T_2 = 50 N
2 s, 20 m <> 2\text{ s} \qquad 20\text{ m}
20 m <> t = 2 s, h = 20 m
V=kQ/R for r\le R; V=kQ/r for r>R <> V(r>R) = kQ/r,\quad V(R > r) = kQ/R
\begin{pmatrix}0&1\\2&0\end{pmatrix} <> \left(\begin{array}{cc} 0 & 1 \\ 2 & 0\end{array}\right)
clockwise <> \text{The induced current is clockwise}
Diverging lens <> \text{It is a diverging lens}
Inverted <> \text{inverted (flipped)}
(c) <> \text{(a) false, (b) false, (c) true}
\boxed{p V = n R T} <> T = \frac{pV}{nR}
\boxed{No} <> \text{No}
y = 0, y = \pm a\sqrt{1 - \frac{2\mu_0 m g b^2}{I^2}} <> y = 0 \text{ or } y = \pm a\sqrt{1 - 2\mu_0 mgb^2/I^2}
""")

WRONG = pairs(r"""
8 m <> 48 m
5 cm <> 5 m
5 m <> 5 s
9.8 m/s^2 <> 9.8 m/s
10 N <> 10\text{ J}
5 mN <> 5 Nm
2 MW <> 2 mW
1.6\times10^{-19} C <> 3.2\times10^{-19} C
1.6\times10^{-19} C <> 0
0 <> 1e-30
27 °C <> 350 K
30° <> \pi/3
3 <> 3\sqrt(5)
24 cm <> 37
20 m/s <> 30米每秒
汽车的最大速度为 $20 \mathrm{~m} / \mathrm{s}$ <> 151 km/h
a = F/m = 3 m/s^2 <> a = F/m = 5 m/s^2
\frac{1}{2}mv^2 <> mv^2
\sqrt{2gh} <> 2gh
mg\sin\theta <> mg\cos\theta
\frac{m_1}{m_2} <> \frac{m_2}{m_1}
\frac{3}{2}NkT <> \frac{5}{2}Nk_BT
10^{-60} x <> 2\times10^{-60} x
2mg <> 3mg
\mu \ge \tan\theta <> \mu \le \tan\theta
x > 2 <> x > 3
(3, 4) <> (3, 5)
1:2 <> 2:1
3 m; 5 s <> 4 m; 7 s
5 m <> 6 m \text{ or } 7 m
B <> C
AC <> ACD
Yes <> No
\boxed{Yes} <> \text{No}
16 N <> D. 61 N
""")

NEVER_CORRECT = pairs(r"""
mg <> Mg
I_1 <> I_2
I_1 = 2 A <> I_2 = 2 A
\omega = \sqrt{k/m} <> f = \sqrt{k/m}
v <> v'
x <> \dot{x}
\vec{F} <> F
I_0 <> I
2mg <> 2
3R <> 3
3 <> 3l
2 <> 2\pi
3 <> \pi
F - mg = 0 <> F + 2mg = 0
F - mg = 0 <> 0
x^2 + y^2 = 1 <> 1
v = 2gh <> v^2 = 2gh
2gh <> v^2 = 2gh
\theta = \mu <> \tan\theta = \mu
v^2 = 2gh <> v = -\sqrt{2gh}
x^2 - 3x + 2 = 0 <> x = 1
\tan\theta = \frac{a}{b} <> \frac{a}{b} = \frac{c}{d}
F = ma <> F = F
\frac{dp}{dT} <> \frac{p}{T}
\frac{\Delta x}{\Delta t} <> \frac{x}{t}
V(0) <> 0
\vec{a}\times\vec{b} <> \vec{b}\times\vec{a}
\vec{a}\times\vec{b} <> \vec{a}\cdot\vec{b}
\hat{A}\hat{B} <> \hat{B}\hat{A}
|a-b| <> a-b
\sin\theta\,mg <> \sin(\theta mg)
1-e^{-10^6 t} <> 1-e^{-10^7 t}
3.0\times10^8 x + y <> 3.0\times10^8 x + 2y
2\frac{1}{2} <> 1
-2 <> 5-7
x \pm a <> x + a
x > 2 <> x \ge 2
x > 2 <> 2
[0, 1) <> (0, 1]
(1, 2) <> (2, 1)
50 Hz <> 50 rad/s
10 K <> 10 °C
938 MeV/c^2 <> 938 MeV
5 m <> 5 furlongs
3 protons <> 3 neutrons
5 m/s upward <> 5 m/s downward
5 N，方向向左 <> 5 N，方向向右
5 m/s upward <> 5 m/s
30° north of east <> 30° east of north
2 A from A to B <> 2 A from B to A
increases by 2 J <> decreases by 2 J
5 m <> \text{not } 5 m
5 m <> \text{less than } 5 m
5 m <> \text{negative } 5 m
mg <> \text{half of } mg
5 m <> 5 m \text{ or } 7 m
5 m <> 5 m, 7 m
5 m <> 5 m \ (7 \text{ m with drag})
5 m <> 5 \text{ to } 7 m
5 m <> 3 m = 5 m
3 h <> 3 hours 20 minutes
2 <> \text{Ball 2 is slower than ball 1}
Ball 2 is faster <> 2
x = 1, y = 2 <> x = 2, y = 1
x = 1, y = 2 <> y = 1, x = 2
1 m; 2 m <> 2 m; 1 m
E=\begin{cases}0, & r<R\\ kQ/r^2, & r>R\end{cases} <> E = 0 \text{ for } r>R, \quad E = kQ/r^2 \text{ for } r<R
n\lambda, n = 2, 4, 6, \ldots <> m\lambda, m = 1, 2, 3, \ldots
B <> B \text{ or } C
B <> \text{(B) 5 m or (C) 7 m}
a <> A
E <> (E)/3
mg <> (2)mg
10 N at 30° <> 10 N \text{ at } 60^\circ
0.5 <> 0.5 L
0.5 <> 0.5\%
The speed of A is 3 m/s <> The speed of B is 3 m/s
2 m, stable <> 2 m, unstable
5 m <> 3 m \text{ instead of } 5 m
5 J <> 5 J \text{ per particle}
3\hat{i}+0.01\hat{j} <> 3.0\hat{i}+0.02\hat{j}
E <> (E)\cdot y
\cos\theta = 0.99 <> \theta = 5^\circ
\frac{3}{8}I_0 <> I_0/I = 3/8
19.6 N <> 2g
v = 0 <> a = 0
\langle x\rangle = 0 <> \langle p\rangle = 0
\langle x\rangle = a <> \langle x^2\rangle = a
\nabla\cdot\mathbf{B}=0 <> \nabla\times\mathbf{B} = 0
x(0) = 2 m <> x(3) = 2 m
X_A = 30 N, Y_A = 40 N <> F_{Ay} = 30 N, F_{Ax} = 40 N
E_{in}=0, E_{out}=kQ <> E_{outside} = 0, E_{inside} = kQ
T_1 = T_2 = 50 N <> T_1 = 50 N, T_2 = 30 N
T_A = 30 N, T_B = 40 N <> \text{rope B carries 30 N; rope A carries 40 N}
a = F/m = g/2 <> a = F/m = \mu g
\tanh(E/kT) <> \tanh(\beta E), \beta = 2/(kT)
A\cos\omega t, where A=mg/k, \omega=\sqrt{k/m} <> A\cos\omega t \text{ where } A = 2mg/k, \omega = \sqrt{k/m}
x = A\cos\omega t, \omega=\sqrt{k/m} <> x = A\cos\omega t
mg\cos\theta <> N = mg\cos\theta, f = \mu mg\sin\alpha
12 N <> T = 20 N, f = 12 N
18 m/s <> 18\ \text{m/s; but this is impossible}
The maximum is 5 N <> \text{The minimum is } 5\text{ N}
400\sim700 nm <> 700 nm
速度之比为$2:3$ <> 3
(i) 2 s; (ii) -0.5 cm <> (i) 2 s; (ii) +0.5 cm
3 W/sr <> 3 W
mg\hat{x} <> mg\hat{y}
C \propto T^3 <> C = aT + bT^3
real <> \text{Neither image is real}
increases <> \text{increases (then decreases)}
T_A = 30 N, T_B = 40 N <> \text{30 N in rope B and 40 N in rope A}
-3 m/s <> -3 m/s \text{ with a minus sign}
16 N <> A. 16 N or B. 20 N
(B) 16 N <> D. 16 N
""")

FOR_THE_JUDGE = pairs(r"""
-12 J <> 12 J
-mg <> mg
9.8 m/s^2 <> 10 m/s^2
\frac{v^2}{R} <> \omega^2 R
50 cm <> 0.5
10^6 m <> 2\times10^6 m
\frac{q}{4\pi r^2} <> \frac{q}{r^2}
50 Hz <> 314 rad/s
The image is virtual <> \text{A virtual image forms}
\int_0^L \rho\,dx <> \rho L
a = F/m = 3 m/s^2 <> F/m
B <> 12 m
6'' <> 6\ \text{inches}
""")

PARTIAL = pairs(r"""
3 m; 5 s <> 3 m; 7 s
x = 1, y = 2 <> y = 2, x = 5
v = 3 m/s; t = 5 s <> t = 5 s
（1）$2\,\mathrm{A}$；（2）$6\,\mathrm{V}$ <> 2 A, 9 V
ACD <> A, C
""")


def outcome(gold, answer):
    return grade(rf"\boxed{{{answer}}}", gold).outcome


@pytest.mark.parametrize(("gold", "answer"), QUANTITIES + CHINESE + FORMULAS + RELATIONS)
def test_right_answer_is_accepted(gold, answer):
    assert outcome(gold, answer) == "correct"


@pytest.mark.parametrize(("gold", "answer"), WRONG)
def test_plainly_wrong_answer_is_rejected(gold, answer):
    assert outcome(gold, answer) == "wrong"


@pytest.mark.parametrize(("gold", "answer"), NEVER_CORRECT)
def test_lookalike_is_not_accepted(gold, answer):
    assert outcome(gold, answer) != "correct"


@pytest.mark.parametrize(("gold", "answer"), FOR_THE_JUDGE)
def test_doubt_is_left_to_the_judge(gold, answer):
    assert outcome(gold, answer) == "undecided"


@pytest.mark.parametrize(("gold", "answer"), PARTIAL)
def test_some_parts_right_is_partial(gold, answer):
    assert outcome(gold, answer) == "partial"
