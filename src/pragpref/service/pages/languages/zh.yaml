# Simplified Chinese. Model-written, and not checked by a native speaker. See en.yaml.
prompt: 您会选择哪一个？
step: 第 {number} 题，共 {count} 题
tie: 我觉得一样好
none: 都不选
why: 为什么？请说明您看重的是什么。
compare_two: 单看每一项特征，哪个更好？
compare_several: 单看每一项特征，哪个最好？
optional: 选填
either: 都可以
any: 都可以
value_true: 是
value_false: 否
value_none: 无
continue: 继续
finish: 完成

welcome: 开始之前
start: 开始
agree: 我同意
decline: 我不同意
declined: 您已选择不参加，我们不会保存任何回答。您可以关闭此页面。
facts: 关于您
no_answer: 不愿透露
statement: 您是如何做决定的？
statement_hint: 请说说哪些因素对您最重要，哪些无关紧要。
last_steps: 即将完成
ratings: 您的答题感受如何？
scale: 1 表示非常不同意，7 表示非常同意
challenge: 在这些选项之间做决定很困难。
accuracy: 我的回答清楚地表达了我认为哪个选项最好。
ease: 说出我的喜好并不费力。
frustration: 回答这些问题让我感到烦躁。
thanks: 谢谢！
saved: 您的回答已保存。
close: 您可以关闭此页面。
code: 您的完成码：
return: 返回以完成本研究
preview: 这是预览，不会保存任何内容。

required: 请回答此题。
out_of_range: 请输入 {low} 到 {high} 之间的数字。
not_a_number: 请输入数字。
sending: 正在保存您的回答……
unreachable: 暂时无法连接。您填写的内容没有丢失，请稍后重试。
failed: 出现了问题。请重试；如果问题仍然存在，请告知研究人员。
superseded: 该题此前已保存过一个回答，将以该回答为准，本次回答未保存。
cannot_open: 无法打开本研究
unknown: 请检查链接是否完整，或索取新的链接。
revoked: 研究人员已撤回此链接。如果您认为有误，请与他们联系。
no_id: 此链接缺少您的参与者编号。请从招募平台的网站打开。
full: 本研究名额已满。
closed: 本研究已关闭。
lapsed: 您离开的时间过长，本研究名额现已满。
elsewhere: 您的编号已在另一个浏览器中开始本研究。请在该浏览器中继续，或请研究人员解除绑定。
