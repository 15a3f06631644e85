{% from "tree/macros.sql" import numbers, word_list %}

{% macro hashed(words, encoded, buckets, folds) %}
-- One row for each case, with a fold that depends on its codes alone: not on row order or engine.
with mixed as (
    select
        *,
        (
            cast(label as bigint) * 7919
            {% for word in words %}
            + (word_{{ word }} % 2147483629) * {{ 48271 + 1000 * word }}
            {% endfor %}
        ) % 2147483647 as mix
    from {{ encoded }}
),

hashed as (
    select *, (mix * mix % 2147483647) % {{ buckets * folds }} as bucket from mixed
)

select {{ word_list(words) }}, label, weight, cast(bucket as smallint) as bucket, cast(bucket % {{ folds }} as tinyint) as fold
from hashed
{% endmacro %}

{% macro fullest_bucket(hashed) %}
-- One row: the share of all cases that the hash puts in its fullest bucket.
select max(count_cases) / sum(count_cases) as share
from (select count(*) as count_cases from {{ hashed }} group by bucket) as buckets
{% endmacro %}

{% macro spread_duplicates(words, hashed, folds) %}
-- One row for each set of identical cases and each fold that gets some. The copies go to the folds in turn.
with identical as (
    select {{ word_list(words) }}, label, weight, fold as first_fold, count(*) as copies
    from {{ hashed }}
    group by {{ word_list(words) }}, label, weight, fold
)

select
    {{ word_list(words) }},
    label,
    weight * floor((copies - 1 - step) / {{ folds }}e0 + 1) as weight,
    (first_fold + step) % {{ folds }} as fold
from identical
join {{ numbers(folds, "step") }} on step < copies
{% endmacro %}
