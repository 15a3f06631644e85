{% from "uplift/macros.sql" import coarse, fine, own_unit %}

{% macro prepared(cases, buckets, folds) %}
-- One row for each case of a draw that has controls and an offer. A draw is one randomisation.
-- Arm 0 is the control group, and arm N is the Nth offer.
-- `design` has a bit for each arm of the case's draw. Each arm's weights add up to the size of the draw.
{% set sources = cases.columns | map(attribute="source") | map("identifier") | list %}
with with_arms as (
    select
        {% for source in sources %}
        {{ source }} as value_{{ loop.index0 }},
        {% endfor %}
        case
            when offer is null then 0
            {% for offer in cases.offers %}
            when offer = {{ offer | literal }} then {{ loop.index }}
            {% endfor %}
        end as arm,
        cast(churned as integer) as churned,
        cast(weight as double) as weight,
        cast(unit as varchar) as unit,
        coalesce(cast(snapshot as varchar), '') as draw,
        cast(risk as double) as risk
    from {{ cases.table | identifier }}
    where arm is not null and churned is not null and weight > 0
),

{% set columns = ["draw", "arm", "churned", "weight", "risk"] %}
{% for source in sources %}{% set _ = columns.append("value_%d" % loop.index0) %}{% endfor %}
with_units as (
    select * replace (md5_number_lower(unit) as unit) from with_arms where unit is not null
    union all
    select * replace (md5_number_lower({{ own_unit(columns) }}) as unit) from with_arms where unit is null
),

scaled as (
    select * replace ({{ fine("weight / max(weight) over (partition by draw, arm)") }} as weight) from with_units
),

arms as (
    select
        draw,
        arm,
        sum(count(*)) over (partition by draw) / sum(weight) as scale,
        cast(sum(1 << arm) over (partition by draw) as integer) as design
    from scaled
    group by draw, arm
)

select
    scaled.* replace ({{ fine("weight * scale") }} as weight),
    design,
    cast(unit % {{ buckets }} as integer) as bucket,
    cast(unit % {{ folds }} as integer) as fold
from scaled
join arms using (draw, arm)
where design % 2 = 1 and design > 1
{% endmacro %}

{% macro node_sums(cases, leaf, ancestors, buckets, estimation_buckets) %}
-- One row for each node, arm, design and value of `is_estimation`, with what a rate and its variance need.
-- Only the cases of `buckets` count. In `ancestors`, a leaf is its own ancestor.
with units as (
    select
        node,
        arm,
        design,
        bucket in ({{ estimation_buckets | join(", ") }}) as is_estimation,
        count(*) as cases,
        sum(churned) as leavers,
        sum(weight) as weight,
        sum(weight * churned) as churn
    from (select *, {{ leaf }} as leaf from {{ cases }} where bucket in ({{ buckets | join(", ") }})) as placed
    join (values {{ ancestors | join(", ") }}) as ancestors (leaf, node) using (leaf)
    group by node, arm, design, is_estimation, unit
)

select
    node,
    arm,
    design,
    is_estimation,
    cast(sum(cases) as bigint) as cases,
    cast(sum(leavers) as bigint) as leavers,
    sum(weight) as weight,
    sum(churn) as churn,
    sum({{ coarse("weight * weight / cases") }}) as case_squares,
    sum({{ coarse("weight * weight") }}) as weight_squares,
    sum({{ coarse("weight * churn") }}) as products,
    sum({{ coarse("churn * churn") }}) as churn_squares
from units
group by node, arm, design, is_estimation
order by node, arm, design, is_estimation
{% endmacro %}

{% macro with_classes(cases, scales) %}
-- One row for each case, as the grower takes it: class 2a stayed in arm a, and class 2a + 1 left.
select
    *,
    2 * arm + churned as class,
    weight * [{{ scales | map("literal") | join(", ") }}][arm + 1] as effective_weight
from {{ cases }}
{% endmacro %}

{% macro with_missing(cases, count_attributes) %}
-- One row: the cases, and for each attribute whether any lacks it.
select count(*) as cases, [{% for index in range(count_attributes) %}count(value_{{ index }}) < count(*), {% endfor %}] as has_missing
from {{ cases }}
{% endmacro %}

{% macro in_order(cases) %}
-- One row for each prepared case, in an order that depends only on the values. Any first part is a sample of units.
select unit, * exclude (unit) from {{ cases }} order by all
{% endmacro %}
