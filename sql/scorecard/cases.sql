{% from "scorecard/macros.sql" import has_bit, meets %}
{% from "tree/macros.sql" import case_mix, on_grid, scrambled, word_list %}

{% macro distinct(encoded, words, share, grid) %}
-- One row for each set of identical cases in a sample of that `share`. Its pattern has no rule yet.
-- A hash takes or leaves all copies together. So a set is sampled with the combined chance of its copies, and
-- gets the weight that it would be expected to have in a random sample.
with identical as (
    select
        {{ word_list(words) }},
        label,
        sum(weight) as weight,
        least(count(*) * {{ share | literal }}, 1e0) as chance,
        {{ case_mix(words) }} as mix
    from {{ encoded }}
    group by {{ word_list(words) }}, label
)

select
    {{ word_list(words) }},
    label,
    {{ on_grid("weight * %s / chance" % (share | literal), grid) }} as weight,
    cast(0 as bigint) as pattern
from identical
where {{ scrambled("mix") }} < chance * 2147483647
{% endmacro %}

{% macro marked(cases, words, fields, rule, bit) %}
-- One row for each case, with one more rule in its pattern.
select
    {{ word_list(words) }},
    label,
    weight,
    pattern + case when {{ meets(rule, fields) }} then {{ 2 ** bit }} else 0 end as pattern
from {{ cases }}
{% endmacro %}

{% macro patterns(cases) %}
-- One row for each set of rules that some case meets.
select pattern, sum(weight) as weight, sum(weight * label) as leavers
from {{ cases }}
group by pattern
order by pattern
{% endmacro %}

{% macro residuals(cases, words, coefficients, grid) %}
-- One row for each case, with the first and second derivatives of its log likelihood by its log odds.
with scored as (
    select
        *,
        1 / (1 + exp(-(
            {{ coefficients[0] | literal }}
            {% for coefficient in coefficients[1:] %}
            + {{ has_bit(loop.index0) }} * {{ coefficient | literal }}
            {% endfor %}
        ))) as risk
    from {{ cases }}
)

select
    {{ word_list(words) }},
    pattern,
    {{ on_grid("weight * (label - risk)", grid) }} as residual,
    {{ on_grid("weight * risk * (1 - risk)", grid) }} as curvature
from scored
{% endmacro %}
