"""Chinese, with the traditional forms of the words that mark an answer. Entries are separated by spaces."""

from pytest_physics.grading.vocabulary.roles import Role

WORDS = {
    Role.FILLER: """的 地 了 之 其 所 在 于 与 对 从 到 向 沿 以 把 被 将 由 可 应 该 該 需 要 须 有 中 内 上 下 前 后
        间 处 各 个 两 此时 我 我们 認為 认为 代入 数据 计算 解 联立 化简 整理 保留 有效数字 位 最终 最后 分别 根据 题意
        表达式 公式 方程 关系 分析 正确 则 使 经过 相对 受 做 作 达到 第 问 空 一 二 三 只 仅 就 也 并 且 仍 已 给定
        注意 不变 大小 均 都 皆 这个 求 可以 写 成 述 小 大 题 式 知 出 用 能 会 来 过 相 关 系 存在 成立 方法 对应的
        情况 部分 其他 此 这时 作用 产生 通过 发生 进行 所求 待求 最终的 上式 代 入 求出 即可 得证 证毕 四 五 六 不难
        未计 不计 无疑 毫无疑问 不妨 得出 看出 稳定时 稳定后""",
    Role.THING: """摩擦 压力 密度 熵 振幅 相位 宽度 厚度 面积 角 范围 方向 比 比值 数目 变化 差 系数 常数 折射率 电荷
        电感 电场 磁场 强度 磁感应 磁通量 焦距 像 物 透镜 光 波 电子 质子 原子 粒子 分子 气体 液体 水 小球 物体 物块
        滑块 木块 小车 汽车 绳 杆 棒 弹簧 板 线圈 电路 电源 活塞 斜面 轨道 地面 地球 卫星 系统 运动 碰撞 平衡 振动 转动
        惯量 落地 总 平均 单位 值 点 轴 条件 概率 外界 相互作用 波长 光子 中子 电 磁 核 能 量 率 度 场 面 线 体 子 数 力
        热 压 流 长 高 距 径 角速度 位置 轨迹 相位差 阻力 空气 弹力 分量 铰链 支座 反力 约束 墙 端 梁 非偏振
        非相对论 非弹性 非线性 不确定度""",
    Role.COPULA: "为 為 是 等于",
    Role.LINK: "为 為 是 得 等于 可得 解得 得到 应为 即为 可知 原来的 对应 满足 约为",
    Role.ABOUT: "约 大约 近似 約",
    Role.CONCLUSION: "所以 因此 故 综上 综上所述 于是 从而",
    Role.AND: "和 以及 及",
    Role.RESTATEMENT: "即 也就是 亦即",
    Role.CONDITION: "当 若 如果 仅当",
    Role.CONDITION_END: "时",
    Role.PLACE: "沿 方向 从 在",
    Role.DEFINITION: "其中 式中 取 这里",
    Role.PREMISE: "不计 不考虑 忽略 由于 因为 根据 由 设 代入 联立 假如不计 如果不计 如果忽略 假设不计",
    Role.EXPLANATION: "因为 由于 说明 表明 表示 符合 验证 检验 解析 无关 意味着",
    Role.REFERENCE: "这 此 该 上述 以上 它 结果 以上均 以上结果",
    Role.SPEAKER: "我",
    Role.ANSWER: "答案 答 正确选项 正确的选项 正確答案 正确答案",
    Role.FINAL_ANSWER: "最终答案 最后答案 最终结果 最終答案",
    Role.CHOOSE: "只能是 我的答案是 故选 选 選 选择 選擇 应选",
    Role.OPTION: "选项 選項 项 只有 说法",
    Role.OTHER_OPTIONS: "其他选项 其余选项",
    Role.SUMMARY: "结论 总结 综上 综上所述",
    Role.PLEASANTRY: "希望 如有 如需",
    Role.CONFIRMATION: "没错 一致 无误",
    Role.COMMENTARY: "见解析 见解答 见详解 见图 如图所示 证明略 图略 关键 结果要求 注",
    Role.COUNTED: "个 次 倍 条 种",
    Role.OR: "或 或者 也可能 还是 要么",
    Role.BUT: "但 但是 而是 虽然 不过",
    Role.NEGATION: "不 不是 并非 非 没 没有 无 未 不等于 不可能 而非 而不是 无法",
    Role.MODIFIER: """至少 至多 超过 不到 不足 一半 两倍 加倍 分之 平方 倒数 相反 反向 乘 除以 加上 减去 每 以上 以下
        上限 下限 增加了 减小了 减少了 增大了 最多为 最少为""",
    Role.THAN: "大于 小于 高于 低于 远小于 远大于",
    Role.DOUBT: "可能 也许 或许 大概 是否 猜 有人 别人 另 吗 同学 有人认为 据说 以为 中间结果",
    Role.IF: "如果 假设 假如 除非",
    Role.SUPPOSITION: "假定",
    Role.WHETHER: "是否",
    Role.BOUND: "负 近",
    Role.FROM: "来自",
    Role.EXAMPLE: "例如 比如 作为比较 顺便",
    Role.OTHER_CASE: "平均 月球 变化量 初速度 之差 之和 前者 后者",
    Role.RETRACTION: "错 错误 有误 不对 不正确 算错 作废 撤回 收回 请忽略 舍去 不确定 不成立 误 排除 矛盾 不符",
    Role.TRUE_VALUE: "其实 实际上 真实 真正 应为 应该是 改为 应改 也正确 也对 也可以",
    Role.HESITATION: "等等 等一下 慢着 更正 纠正 抱歉 重新 修正",
    Role.TRUE: "正确 正確 对",
    Role.FALSE: "错误 錯誤 不正确 不对 错",
    Role.YES: "是 能 会 可以",
    Role.NO: "否 不是 不能 不会 不可以",
    Role.ANSWER_VERB: "是 为 為 应为 应是 应该是 应该为 选 应选",
    Role.FORWARD: "下面 以下 下列 如下",
    Role.PLACEHOLDER: "答案",
    Role.NOTE: "注 解析 验证 检验",
    Role.PADDING: "保持 的",
    Role.ALL: "均 都 皆",
    Role.SIZE: "方向 值 总",
    Role.MINUS: "负",
    Role.AT_LEAST: "至少",
    Role.AT_MOST: "至多",
    Role.UP_TO: "至 到",
    Role.PAIRING: "与 到",
    Role.CONSTANT: "常量 常数 恒量",
    Role.INTEGER: "整数",
    Role.ROUNDING: "位有效数字 位小数",
    Role.PER: "每",
    Role.IN_UNIT: "以 用",
    Role.UNIT: "单位 单位为 单位是 单位用 单位取",
    Role.ASKS: "求 问 多少 多大 计算 确定 估算 下列 哪 写出",
    Role.ASKS_COUNT: "多少个 几个 多少条 几条 多少次 几次 多少种 几种 个数 条数 次数",
    Role.ASKS_LEAST: "最小 至少 最低 最短",
    Role.ASKS_MOST: "最大 至多 最高 最长",
    Role.ASKS_ESTIMATE: "估算 估计 数量级",
    Role.ASKS_APPROXIMATION: "近似 小角度 小振动 微振动 一阶小量",
    Role.ASKS_DEPENDENCE: "正比 依赖",
    Role.ASKS_RANGE: "范围 区间 分别 坐标",
    Role.ASKS_ROOTS: "可能 哪些 所有",
    Role.ASKS_ORDER: "和 与 及 分别 依次 各",
    Role.ASKS_PERCENT: "百分比 百分之 百分数",
    Role.ASKS_SIGNED: "可正可负 正负",
}

SENSES = {
    "up": "向上",
    "down": "向下",
    "left": "向左 偏左 左侧 左方 左边",
    "right": "向右 偏右 右侧 右方 右边",
    "north": "北",
    "south": "南",
    "east": "东",
    "west": "西",
    "clockwise": "顺时针",
    "anticlockwise": "逆时针",
    "inward": "向里 向内",
    "outward": "向外",
    "toward": "指向",
    "away": "背离 远离",
    "above": "上方",
    "below": "下方",
    "in front": "向前 前方",
    "behind": "向后 后方",
    "increase": "增大 增加 升高 变大",
    "decrease": "减小 减少 降低 变小",
    "attractive": "吸引",
    "repulsive": "排斥",
    "tensile": "受拉",
    "compressive": "受压",
    "absorbed": "吸收 吸热",
    "released": "放出 放热",
    "real": "实像",
    "virtual": "虚像",
    "upright": "正立",
    "inverted": "倒立",
    "leading": "超前",
    "lagging": "滞后 落后",
    "positive": "正方向 正电",
    "negative": "负方向 负电",
    "stable": "稳定",
    "unstable": "不稳定",
}

QUANTITIES = {
    "v u c V": "速度 速率",
    "a g α": "加速度",
    "F f T N R P W": "力 浮力 拉力 张力 重力 合力 支持力 弹力",
    "f F μ": "摩擦力",
    "m M": "质量",
    "p P L J I": "动量 冲量",
    "τ M T N": "力矩",
    "E W Q U K T V H": "能量 动能 势能 功 热量",
    "P W": "功率",
    "T t θ": "温度",
    "p P": "压强",
    "V v": "体积",
    "t T τ P": "时间 周期 寿命",
    "f ν ω Ω": "频率",
    "λ": "波长",
    "x y z d s h H l L r R a b f u v D A": "距离 位移 位置 高度 深度 长度 半径 直径",
    "θ α β φ γ δ i r": "角度 夹角",
    "q Q": "电荷量 电量",
    "I i J j": "电流",
    "V U E ε φ Φ v u": "电压 电势 电动势",
    "R r Z": "电阻",
    "C": "电容",
    "E B H g": "电场 场强 磁场 磁感应",
    "η e ε": "效率",
}

RIVALS = {
    "length radius": "半径",
    "length diameter": "直径",
    "length wavelength": "波长",
    "length amplitude": "振幅",
    "optics object": "物距",
    "optics image": "像距",
    "optics focal": "焦距",
    "cycle period": "周期",
    "cycle frequency": "频率",
    "energy heat": "热量",
    "energy work": "做功 的功",
    "energy kinetic": "动能",
    "energy potential": "势能",
    "energy internal": "内能",
    "particle electron": "电子",
    "particle proton": "质子",
    "particle neutron": "中子",
    "particle photon": "光子",
    "signal peak": "峰值",
    "signal rms": "有效值",
    "height top": "最高点 顶端",
    "height bottom": "最低点 底端",
    "time before": "碰前 碰撞前",
    "time after": "碰后 碰撞后",
    "circuit series": "串联",
    "circuit parallel": "并联",
    "port input": "输入 原线圈",
    "port output": "输出 副线圈",
    "ray incident": "入射",
    "ray refracted": "折射角",
}

LABELS = {
    "A": "甲",
    "B": "乙",
    "C": "丙",
    "max": "最大 最高 最长 最远",
    "min": "最小 最低 最短 最近",
    "x": "水平",
    "y": "竖直",
    "i": "初",
    "f": "末",
}

NUMBERS = {"0": "零", "∞": "无穷大"}
POWERS_OF_TEN = {"4": "万", "8": "亿"}
POWERS_BEFORE_UNIT = {"2": "平方 二次方", "3": "立方"}
POWERS_AFTER_UNIT: dict[str, str] = {}
_UNITS = """m:米,公尺 cm:厘米,公分 mm:毫米 μm:微米 nm:纳米 dm:分米 km:千米,公里 Å:埃 ly:光年 g:克 kg:千克,公斤 mg:毫克
    tonne:吨 s:秒,秒钟 ms:毫秒 μs:微秒 ns:纳秒 min:分钟,分 hr:小时 day:天 yr:年 N:牛,牛顿,牛頓 kN:千牛 J:焦,焦耳 kJ:千焦
    MJ:兆焦 W:瓦,瓦特 kW:千瓦 mW:毫瓦 MW:兆瓦 kWh:千瓦时 Pa:帕,帕斯卡 kPa:千帕 MPa:兆帕 Hz:赫,赫兹 kHz:千赫,千赫兹
    MHz:兆赫,兆赫兹 C:库,库仑 μC:微库 V:伏,伏特 kV:千伏 mV:毫伏 A:安,安培 mA:毫安 μA:微安 Ω:欧,欧姆,歐姆 kΩ:千欧 MΩ:兆欧
    F:法拉 μF:微法 pF:皮法 H:亨,亨利 mH:毫亨 T:特,特斯拉 Gs:高斯 Wb:韦伯 K:开,开尔文 °C:摄氏度 °:度 rad:弧度 mol:摩尔
    eV:电子伏,电子伏特 MeV:兆电子伏,兆电子伏特 L:升 mL:毫升 cal:卡 kcal:千卡 atm:大气压,个大气压,标准大气压
    mmHg:毫米汞柱 dB:分贝 rev:转"""
UNITS = {symbol: names.replace(",", " ") for symbol, names in (entry.split(":") for entry in _UNITS.split())}
NOT_UNITS = "分别 分之 克服 开始 转动 升高"  # Words that only begin like a unit.
